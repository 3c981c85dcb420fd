"""Shared by the tests of reports, diff and history: the recorded suite, and suites run on the spot."""
import json
import subprocess
import sys
import textwrap

from support import SAMPLES, FolderCase, read_log

CHANGE = SAMPLES / "change"
BEFORE, AFTER, NIGHTLY = CHANGE / "before", CHANGE / "after", CHANGE / "nightly"


def verbose_log(**results):
    """A log of unittest -v for the methods of m.C, given as name="ok" or name="FAIL"."""
    failures = list(results.values()).count("FAIL")
    lines = [f"{name} (m.C.{name}) ... {word}" for name, word in results.items()]
    closing = f"FAILED (failures={failures})" if failures else "OK"
    return "\n".join([*lines, "", "-" * 70, f"Ran {len(results)} tests in 0.001s", "", closing, ""])


def stored_run(log, **keys):
    """The one run of a log as JSON Lines, with other values for some of its keys."""
    (run,), tests = read_log(log)
    place = {key: keys[key] for key in ("source", "run") if key in keys}
    return "".join(json.dumps(record) + "\n" for record in [{**run, **keys}, *({**test, **place} for test in tests)])


class SuiteCase(FolderCase):
    """Runs real runners in the test's folder."""

    def module(self, name, source):
        self.write("tests/__init__.py", "")
        self.write(f"tests/{name}.py", textwrap.dedent(source))

    def record(self, log, *arguments):
        """Run `python -m ARGUMENTS`, and return the path of the log."""
        done = subprocess.run([sys.executable, "-B", "-m", *arguments], cwd=self.folder, timeout=300,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return self.write(log, done.stdout)
