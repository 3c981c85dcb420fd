"""Runs the random suites of run.py under --exec. There the report owes every test of the journal, by its id."""
import argparse
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from cases import SUITES, Python, record
from compare import differences
from expect import RUNNER_BUGS, Expectation, fold, owe_reason, owe_tracebacks
from run import BINARY, seed_range

QUICK_SEEDS = {"unittest": range(20), "pytest": range(10)}


def expect(case):
    tests = list(fold(case.events).values())
    marks = {event["event"] for event in case.events}
    has_died = "end" not in marks or "interrupt" in marks or not all(test.outcomes for test in tests)
    for test in tests:
        test.required, test.retries = True, test.attempts - 1
        if not test.outcomes or any(outcome.get("phase") == "???" for outcome in test.outcomes):
            test.statuses = {"error"}
            test.own_tokens = set().union(*(other.own_tokens for other in tests))  # it has the run's last lines
        else:
            owe_tracebacks(test, " ".join(test.own_tokens))
            owe_reason(test, lambda reason: True)
        if "._FailedTest." in test.id:
            test.exceptions = test.messages = set()  # the journal has the loader's, and not the module's
    is_captured = " -b" in case.command if case.runner == "unittest" else " -s" not in case.command
    return Expectation("incomplete" if has_died else "verified", tests, closed=True, captured=is_captured)


def without_skipped_modules(jsonl):
    """The journal does not name them."""
    lines = [(line, json.loads(line)) for line in jsonl.splitlines()]
    return b"\n".join(line for line, row in lines if row.get("id") != "tests/test_optional.py")


def check(runner, python, seed):
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.jsonl")
        case = record(runner, python, seed, before=[BINARY, "-o", report, "--exec"])
        if re.search(RUNNER_BUGS, case.log.decode(errors="replace"), re.M):
            return True
        problems = list(differences(expect(case), without_skipped_modules(report.read_bytes())))
    for problem in problems:
        print(f"{case.name}: {problem}", flush=True)
    return not problems


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=seed_range, metavar="A:B", help="from A up to but not including B")
    parser.add_argument("--runner", choices=SUITES)
    options = parser.parse_args()
    pythons = [Python(path) for path in os.environ.get("TESTGLEAN_PYTHONS", "").split() or [sys.executable]]
    results = [check(runner, python, seed)
               for runner in ([options.runner] if options.runner else SUITES)
               for python in pythons if python.version >= (3, 8) and (runner == "unittest" or python.pytest >= (6, 2))
               for seed in options.seeds or QUICK_SEEDS[runner]]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
