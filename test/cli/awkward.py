"""Logs made to order, for the tests of the report formats."""
import json

from support import testglean

MARKUP = [
    "</script><script>document.title='ran'</script>", "<img src=x onerror=alert(1)>", "<!--", "</details>",
    "=cmd()", "::error::x", "##[error]x", "##vso[task.complete]", "a|b", "a\\|b", "```", "*x* _y_ ~z~",
    "[a](http://example.invalid)", "&amp; %0A", "\x01\x7f",
]


def unittest_log(tests, seconds=1.5):
    """A verbose unittest run of (id, status, message) triples; a status is passed, error or skipped."""
    lines, tracebacks = [], []
    for identifier, status, message in tests:
        heading = f"{identifier.rpartition('.')[2]} ({identifier})"
        lines.append(f"{heading} ... " + {"passed": "ok", "error": "ERROR", "skipped": f"skipped '{message}'"}[status])
        if status == "error":
            tracebacks += ["=" * 70, f"ERROR: {heading}", "-" * 70, "Traceback (most recent call last):",
                           '  File "tests/test_shop.py", line 12, in check', "    buy()", f"OSError: {message}", ""]
    statuses = [status for _, status, _ in tests]
    counts = {"errors": statuses.count("error"), "skipped": statuses.count("skipped")}
    listed = ", ".join(f"{word}={count}" for word, count in counts.items() if count)
    verdict = ("FAILED" if counts["errors"] else "OK") + (f" ({listed})" if listed else "")
    return "\n".join([*lines, "", *tracebacks, "-" * 70, f"Ran {len(tests)} tests in {seconds:.3f}s", "", verdict, ""])


def import_error_log(module):
    """unittest's report of a module that imports imp."""
    heading = f"{module} (unittest.loader._FailedTest.{module})"
    return "\n".join([
        f"{heading} ... ERROR", "", "=" * 70, f"ERROR: {heading}", "-" * 70,
        f"ImportError: Failed to import test module: {module}", "Traceback (most recent call last):",
        '  File "/usr/lib/python3.12/unittest/loader.py", line 394, in _find_test_path',
        "    module = self._get_module_from_name(name)", f'  File "/build/{module}.py", line 1, in <module>',
        "    import imp", "ModuleNotFoundError: No module named 'imp'", "", "", "-" * 70, "Ran 1 test in 0.750s", "",
        "FAILED (errors=1)", ""])


def stored_run(number=1, tests=None, **keys):
    """A run of ci.log as JSON Lines. `tests` maps names in t.py to statuses."""
    place = {"source": "ci.log", "run": number}
    lines = [{"type": "run", "format": 1, **place, "runner": "pytest", "state": "verified", **keys}]
    for name, status in (tests or {}).items():
        reason = {"exception": "KeyError", "message": "'x'"} if status in ("failed", "error") else {}
        lines.append({"type": "test", **place, "id": f"t.py::{name}", "classname": "t", "name": name, "status": status,
                      "description": f"Of {name}.", **reason})
    return "".join(json.dumps(line) + "\n" for line in lines)


def rows(*arguments, **options):
    """The records that the command writes as JSON Lines."""
    return [json.loads(line) for line in testglean("-f", "jsonl", *arguments, **options).stdout.split("\n") if line]


def rule(title, line="="):
    return f" {title} ".center(80, line)


def markup_id(text):
    return f"t.py::test_x[{text}]"


def markup_log():
    """A pytest run in which each piece of MARKUP is in a failing test's id, its message, and its traceback."""
    lines = [rule("test session starts"), f"collecting ... collected {len(MARKUP)} items", ""]
    lines += [f"{markup_id(text)} FAILED [ 50%]" for text in MARKUP]
    lines += ["", rule("FAILURES")]
    for text in MARKUP:
        lines += [rule(f"test_x[{text}]", "_"), "", "    def test_x(text):", '        """', f"        {text}",
                  '        """', ">       fail(text)", f"E       ValueError: {text}", "", "t.py:5: ValueError"]
    return "\n".join([*lines, rule(f"{len(MARKUP)} failed in 0.12s"), ""])


KILLED_LOG = rule("test session starts") + "\ncollecting ... collected 2 items\n\nt.py::test_a PASSED [ 50%]\n"
