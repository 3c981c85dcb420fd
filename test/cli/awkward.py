"""Logs made to order, for the tests of the report formats."""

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
