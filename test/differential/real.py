"""Runs a real suite with and without --exec, and compares the exit status, the console and every test.

usage: real.py COMMAND...

The results of pytest are held against its --junitxml. unittest has no such file, so its results are held against the
log of a run with -v, or with the arguments in VERBOSE.
"""
import difflib
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from run import BINARY

# Times, addresses, and the number of pytest's temporary folder.
VARYING = r"\d+\.\d+s( \(\d+:\d\d:\d\d\))?|0x[0-9a-f]+|pytest-\d+|={3,}"


def run(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          env={**os.environ, "PYTHONUNBUFFERED": "1", "PYTHONHASHSEED": "0"})
    return done.returncode, done.stdout.decode(errors="replace")


def lines_of(ending):
    status, console = ending
    return [*re.sub(VARYING, "", console).splitlines(), f"exit status {status}"]


def result_of(case):
    """Where pytest leaves the classname empty, testglean repeats the name or gives the runner's."""
    classname, name = case.get("classname"), case.get("name")
    return ("" if classname in (name, "pytest") else classname, name,
            *sorted({child.tag for child in case} & {"failure", "error", "skipped"}))


def results_in(path):
    return Counter(map(result_of, ElementTree.parse(path).iter("testcase")))


def compare(command, folder):
    ours, theirs = folder / "ours.xml", folder / "theirs.xml"
    is_pytest = any(Path(word).name == "pytest" for word in command)
    command += [f"--junitxml={theirs}"] * is_pytest
    recorded = run(BINARY, "-o", ours, "--exec", *command)
    plain = run(*command)
    if not is_pytest:
        log = run(*command, *os.environ.get("VERBOSE", "-v").split())[1]
        subprocess.run([BINARY, "--strict", "-o", theirs], input=log.encode(), check=True)
    found, wanted = results_in(ours), results_in(theirs)
    problems = [*difflib.unified_diff(lines_of(plain), lines_of(recorded), "plain", "--exec", n=0, lineterm=""),
                *(f"lost: {test}" for test in wanted - found), *(f"invented: {test}" for test in found - wanted)]
    print(*problems, f"{sum(wanted.values())} tests, exit status {plain[0]}, {len(problems)} differences", sep="\n")
    return 1 if problems or not wanted else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(compare(sys.argv[1:], Path(scratch)) if sys.argv[1:] else __doc__)
