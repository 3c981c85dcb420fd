"""Shared by the tests of --exec, which start real runners."""
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

from support import BINARY, FolderCase, records

PYTEST = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
UNITTEST = [sys.executable, "-m", "unittest"]
XDIST = ["-p", "xdist.plugin", "-n", "2"]
PYTEST_COV = ["-p", "pytest_cov.plugin", "--cov"]
COVERAGE = f"{shlex.quote(sys.executable)} -m coverage"
PATIENCE = 120
PASSING = "test_a (m.T) ... ok\n\n" + "-" * 70 + "\nRan 1 test in 0.1s\n\nOK\n"

SUITE = """\
import ctypes, os, pathlib, subprocess, time, unittest

def wait():
    pathlib.Path("waiting").write_text(str(os.getpid()))
    {}

class T(unittest.TestCase):
    def test_a(self):
        pass

    def test_b(self):
        wait()
"""
PRELUDE = """\
import os, pathlib, subprocess, sys, time, unittest
def count(name): print(file=open(name, "a", 1)); return pathlib.Path(name).read_text().count("\\n")
def hang(): pathlib.Path("waiting").write_text(str(os.getpid())); time.sleep(600)
"""
HANG = "time.sleep(600)"
HUNG_LINE = 12

TOX = """\
[tox]
skipsdist = true
envlist = py
[testenv]
sitepackages = true
# By default tox runs `pip freeze`, and pip may not be installed.
list_dependencies_command = python -V
setenv = PYTEST_DISABLE_PLUGIN_AUTOLOAD = 1
commands = python -m pytest {posargs}
"""


def wait_until(condition):
    for _ in range(PATIENCE * 100):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("waited in vain")


def state_of(process):
    """The letter that ps shows, or Z if it is gone."""
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


def hear_signals():
    for number in (signal.SIGINT, signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU):
        signal.signal(number, signal.SIG_DFL)


class ExecCase(FolderCase):
    def setUp(self):
        super().setUp()
        self.environment = {name: value for name, value in os.environ.items()
                            if name in ("PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH") or name.endswith("SAN_OPTIONS")}
        self.environment.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTHONDONTWRITEBYTECODE="1", LC_ALL="C.UTF-8")

    def start(self, *arguments, **options):
        for name in ("waiting", "report.jsonl"):
            (self.folder / name).unlink(missing_ok=True)
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
                   "preexec_fn": hear_signals, **options}
        process = subprocess.Popen([BINARY, *arguments], cwd=self.folder, env=self.environment, text=True, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def run_command(self, *arguments, **options):
        """Returns the status, and keeps what was printed in self.shown and self.warnings."""
        process = self.start(*arguments, **options)
        self.shown, self.warnings = process.communicate(timeout=PATIENCE)
        return process.returncode

    def report_on(self, *command, before=()):
        return self.run_command("-o", "report.jsonl", *before, "--exec", *command)

    def write_suite(self, action):
        self.write("test_x.py", SUITE.format(action))

    def waiting_process(self):
        marker = self.folder / "waiting"
        wait_until(lambda: marker.exists() and marker.read_text())
        return int(marker.read_text())

    def report(self):
        return records((self.folder / "report.jsonl").read_text())

    def red_tests(self):
        return [test for test in self.report()[1] if test["status"] in ("failed", "error")]

    def reasons(self):
        """All that the report says of why it is red."""
        return " ".join([run["note"] or "" for run in self.report()[0]] + [t["message"] for t in self.red_tests()])

    def statuses(self):
        return {test["name"]: test["status"] for test in self.report()[1]}

    def wait_for_statuses(self, statuses):
        wait_until(lambda: (self.folder / "report.jsonl").exists() and self.statuses() == statuses)

    def named(self, name):
        (test,) = [test for test in self.report()[1] if test["name"] == name]
        return test

    def write_tests(self, path="test_x.py", before="", **bodies):
        """A class T of one-line methods, which both runners can run."""
        methods = "".join(f"    def {name}(self): {body}\n" for name, body in bodies.items())
        self.write(path, f"{PRELUDE}{before}\nclass T(unittest.TestCase):\n{methods}")

    def time_out(self, *command, before=()):
        """The machine's speed must not decide whether the runner gets as far as the test that hangs, so the time-out
        grows until it has. Returns the status."""
        seconds = 1
        while seconds < PATIENCE:
            seconds *= 2
            deadline = time.time() + seconds
            status = self.report_on(*command, before=[*before, "--timeout", str(seconds)])
            marker = self.folder / "waiting"
            if marker.exists() and marker.stat().st_mtime < deadline - 0.1:
                return status
        raise AssertionError("the test that hangs was never reached")
