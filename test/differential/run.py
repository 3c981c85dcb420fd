"""Differential test: run random awkward suites on the real unittest and pytest, and hold testglean's reading of each
log against the runner's own result callbacks. expect.py says what a log is not asked to tell.

TESTGLEAN names the binary. TESTGLEAN_PYTHONS lists the interpreters, by default this one; each runs every seed.
"""
import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from cases import SUITES, Case, Python, record
from compare import differences
from expect import expect

BINARY = Path(os.environ.get("TESTGLEAN", Path(__file__).resolve().parents[2] / "build/testglean")).resolve()
QUICK_SEEDS = {"unittest": range(60), "pytest": range(25)}
SHOWN = 5


def seed_range(text):
    first, end = text.split(":")
    return range(int(first), int(end))


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=seed_range, metavar="A:B", help="from A up to but not including B")
    parser.add_argument("--runner", choices=SUITES)
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), metavar="N")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="store every case here, not only those that fail")
    parser.add_argument("--replay", type=Path, metavar="DIR", help="recheck stored cases: a folder, or one log")
    return parser.parse_args()


def stored_cases(options):
    """Each case as a function that gives it, so that the work is done in the pool."""
    paths = sorted(options.replay.glob("*.json")) if options.replay.is_dir() else [options.replay]
    return [partial(Case.load, path) for path in paths
            if path.name.startswith(options.runner or "")
            and (options.seeds is None or int(path.stem.rpartition("seed")[2]) in options.seeds)]


def new_cases(options):
    pythons = [Python(path) for path in os.environ.get("TESTGLEAN_PYTHONS", "").split() or [sys.executable]]
    cases = []
    for runner in [options.runner] if options.runner else SUITES:
        able = {python.label(runner): python for python in pythons if runner == "unittest" or python.pytest}
        if not able:
            print(f"no interpreter has {runner}: its cases are left out")
        seeds = QUICK_SEEDS[runner] if options.seeds is None else options.seeds
        cases += [partial(record, runner, python, seed) for seed in seeds for python in able.values()]
    return cases


def check(obtain):
    case = obtain()
    try:
        done = subprocess.run([BINARY, "-f", "jsonl", "--allow-empty"], input=case.log, capture_output=True, timeout=60)
        if done.returncode:
            return case, [f"exit status {done.returncode}: {done.stderr.decode(errors='replace')[-300:]}"]
        expected = expect(case)
        return case, expected and list(differences(expected, done.stdout))
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        return case, [str(error)]


def report(case, problems, path):
    print(f"{path}: seed {case.seed}: {case.command}")
    for problem in problems[:SHOWN] + [f"and {len(problems) - SHOWN} more"] * (len(problems) > SHOWN):
        print(f"    {problem}", flush=True)


def main():
    options = parse_arguments()
    folder = options.keep
    passed = failed = skipped = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for case, problems in pool.map(check, stored_cases(options) if options.replay else new_cases(options)):
            passed, failed, skipped = passed + (problems == []), failed + bool(problems), skipped + (problems is None)
            path = options.replay
            if options.keep or problems and not options.replay:
                folder = folder or Path(tempfile.mkdtemp(prefix="testglean-differential-"))
                path = case.save(folder)
            if problems:
                report(case, problems, path / f"{case.name}.log" if path.is_dir() else path)
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
