"""Measures testglean on generated logs: CPU time and peak memory, the median of five runs. `make bench` runs it."""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, Iterable, Iterator

BINARY = os.environ.get("TESTGLEAN", "build/testglean")
# --strict makes a run that was not read in full an error, and so a failed benchmark.
STRICT = [BINARY, "--strict"]
RUNS = 5
STAMP = "2025-03-04T10:11:12.1234567Z "
NOISE = "/src/engine/include/tensor/shape.h:138:7: warning: unused parameter 'rank' in an inline function [-Wunused]"


def failing(tests: int) -> range:
    """One in a thousand, since a green run skips the work of matching tracebacks with tests."""
    return range(0, tests, 1000)


def unittest_run(tests: int) -> Iterator[str]:
    def name(n: int) -> str:
        return f"test_case_{n} (tests.test_group_{n // 500}.Group.test_case_{n})"

    failed = failing(tests)
    for n in range(tests):
        yield f"{name(n)} ... {'FAIL' if n in failed else 'ok'}"
    for n in failed:
        yield from ("", "=" * 70, f"FAIL: {name(n)}", "-" * 70, "Traceback (most recent call last):",
                    f'  File "tests/test_group_{n // 500}.py", line 3, in test_case_{n}', "AssertionError: 1 != 2")
    yield from ("", "-" * 70, f"Ran {tests} tests in 9.000s", "", f"FAILED (failures={len(failed)})")


def short_id(n: int) -> str:
    return f"tests/test_group_{n // 500}.py::test_case[{n}]"


def long_id(n: int) -> str:
    """About 200 bytes, as in a large suite with several parameters. Ids differ only near their ends."""
    return (f"tests/integration/storage/backends/test_replication_group_{n // 500}.py::TestReplicatedWrites::"
            f"test_a_write_survives_the_loss_of_a_node[postgresql-serializable-float64-compressed-three replicas-{n}]")


def pytest_run(tests: int, node_id: Callable[[int], str] = short_id) -> Iterator[str]:
    failed = failing(tests)
    yield "=== test session starts ==="
    for n in range(tests):
        yield f"{node_id(n)} {'FAILED' if n in failed else 'PASSED'} [{(n + 1) * 100 // tests:3}%]"
    yield "=== FAILURES ==="
    for n in failed:
        path, *names = node_id(n).split("::")
        yield from (f"___ {'.'.join(names)} ___", "E   assert 1 == 2", f"{path}:3: AssertionError")
    yield "=== short test summary info ==="
    for n in failed:
        yield f"FAILED {node_id(n)} - assert 1 == 2"
    yield f"=== {len(failed)} failed, {tests - len(failed)} passed in 9.00s ==="


def write(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w") as log:
        log.writelines(f"{STAMP}{line}\n" for line in lines)
    return path


def cost(command: Iterable[object]) -> tuple[float, float, float]:
    """CPU time, wall time and megabytes."""
    done = subprocess.run(["time", "-f", "%U %S %e %M", *map(str, command)], stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True, check=True)
    user, system, wall, kilobytes = map(float, done.stderr.split()[-4:])
    return user + system, wall, kilobytes / 1024


def show(job: str, costs: Iterable[tuple[float, float, float]]) -> float:
    """Returns the wall time."""
    seconds, wall, megabytes = map(statistics.median, zip(*costs))
    print(f"{job:<64}{seconds:6.2f} s{megabytes:6.0f} MB", flush=True)
    return float(wall)


def measure(job: str, *command: object) -> float:
    return show(job, [cost(command) for _ in range(RUNS)])


def large_logs(folder: Path, scale: float) -> None:
    tests = round(1_000_000 * scale)
    log = write(folder / "log", unittest_run(tests))
    for form in ("junit", "csv", "jsonl"):
        measure(f"{tests:,} unittest results to {form}", *STRICT, "-f", form, log)
    measure(f"{tests:,} pytest results to junit", *STRICT, write(log, pytest_run(tests)))
    measure(f"{tests:,} pytest results with 200-byte ids to junit", *STRICT, write(log, pytest_run(tests, long_id)))


def build_output(folder: Path, scale: float) -> None:
    lines = round(500_000_000 * scale) // len(STAMP + NOISE)
    log = write(folder / "log", (line for part in ([NOISE] * lines, unittest_run(1000)) for line in part))
    measure(f"{500 * scale:g} MB of build output to junit", *STRICT, log)


def many_logs(folder: Path, scale: float) -> None:
    logs = round(10_000 * scale)
    for n in range(logs):
        write(folder / f"{n:05}.log", pytest_run(200))
    for job, arguments in ((f"{logs:,} logs of 200 tests to jsonl", ["-f", "jsonl"]),
                           ("a row for each of those logs", ["--by", "log", "-f", "jsonl"]),
                           ("history of those logs", ["history"])):
        alone = measure(f"{job}, -j 1", *STRICT, *arguments, "-j", 1, folder)
        together = measure("the same on every processor", *STRICT, *arguments, folder)
        print(f"wall time: {alone:.2f} s and {together:.2f} s, {alone / max(together, 0.01):.2f} times as fast")


def many_processes(folder: Path, scale: float) -> None:
    """Mostly the cost of starting, which is what a script that calls testglean for each log pays."""
    logs = [write(folder / f"{n:05}.log", pytest_run(20)) for n in range(round(1_000 * scale))]
    for kind, binary in (("dynamic", BINARY), ("static", f"{BINARY}-static")):
        measure(f"{len(logs):,} logs of 20 tests to junit, a {kind} process each",
                "sh", "-ec", 'for log; do "$0" --strict "$log"; done', binary, *logs)


def grading(folder: Path, scale: float) -> None:
    """Each instance lists every test of its log that passed, so --check fails the benchmark if one is not found."""
    count = round(2_000 * scale)
    (folder / "logs").mkdir()
    with (folder / "instances.jsonl").open("w") as instances:
        for number in range(count):
            name, ids = f"project__project-{number}", [short_id(number * 1000 + n) for n in range(1000)]
            write(folder / f"logs/{name}.log", pytest_run(1000, ids.__getitem__))
            passing = [test for n, test in enumerate(ids) if n not in failing(1000)]
            print(json.dumps({"instance_id": name, "FAIL_TO_PASS": passing[:10], "PASS_TO_PASS": passing[10:]}),
                  file=instances)
    measure(f"grading {count:,} instances of 1,000 tests", *STRICT, "--check", "--expect", folder / "instances.jsonl",
            "--by", "log", "-f", "jsonl", folder / "logs")


def recording(folder: Path, scale: float) -> None:
    """The runner and testglean together. The commands take turns, so that a slow spell touches them alike."""
    tests = round(10_000 * scale)
    for group in range(0, tests, 100):
        methods = "".join(f"    def test_{n}(self): pass\n" for n in range(group, min(group + 100, tests)))
        (folder / f"test_{group}.py").write_text(f"import unittest\nclass TestGroup(unittest.TestCase):\n{methods}")
    python = ["env", "-u", "PYTHONDONTWRITEBYTECODE", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", sys.executable, "-m"]
    pytest, unittest = [*python, "pytest", folder], [*python, "unittest", "discover", folder]
    recorded = [*STRICT, "-o", folder / "report.xml", "--exec"]
    commands = {f"{tests:,} trivial tests under pytest": pytest,
                "the same with --junitxml": [*pytest, "--junitxml", folder / "report.xml"],
                "the same with --exec": [*recorded, *pytest],
                f"{tests:,} trivial tests under unittest": unittest,
                "those with --exec": [*recorded, *unittest]}
    turns = [[cost(command) for command in commands.values()] for _ in range(RUNS)]
    for job, costs in zip(commands, zip(*turns)):
        show(job, costs)


def main() -> None:
    jobs = {job.__name__: job for job in (large_logs, build_output, many_logs, many_processes, grading, recording)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="multiply the size of each job by this")
    parser.add_argument("--job", action="append", choices=jobs, help="run only this job; may be repeated")
    arguments = parser.parse_args()
    for name in arguments.job or jobs:
        with tempfile.TemporaryDirectory() as scratch:
            jobs[name](Path(scratch), arguments.scale)


if __name__ == "__main__":
    main()
