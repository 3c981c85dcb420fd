"""Measures testglean on generated logs: CPU time and peak memory, the median of five runs. `make bench` runs it."""
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Iterable, Iterator

BINARY = os.environ.get("TESTGLEAN", "build/testglean")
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


def pytest_run(tests: int) -> Iterator[str]:
    def name(n: int) -> str:
        return f"tests/test_group_{n // 500}.py::test_case[{n}]"

    failed = failing(tests)
    yield "=== test session starts ==="
    for n in range(tests):
        yield f"{name(n)} {'FAILED' if n in failed else 'PASSED'} [{(n + 1) * 100 // tests:3}%]"
    yield "=== FAILURES ==="
    for n in failed:
        yield from (f"___ test_case[{n}] ___", "E   assert 1 == 2", f"tests/test_group_{n // 500}.py:3: AssertionError")
    yield "=== short test summary info ==="
    for n in failed:
        yield f"FAILED {name(n)} - assert 1 == 2"
    yield f"=== {len(failed)} failed, {tests - len(failed)} passed in 9.00s ==="


def write(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w") as log:
        log.writelines(f"{STAMP}{line}\n" for line in lines)
    return path


def measure(job: str, *command: object) -> None:
    seconds, megabytes = [], []
    for _ in range(5):
        done = subprocess.run(["time", "-f", "%U %S %M", *map(str, command)], stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True, check=True)
        user, system, kilobytes = map(float, done.stderr.split()[-3:])
        seconds.append(user + system)
        megabytes.append(kilobytes / 1024)
    print(f"{job:<44}{statistics.median(seconds):6.2f} s{statistics.median(megabytes):6.0f} MB", flush=True)


def main(folder: Path) -> None:
    # --strict makes a run that was not read in full an error, and so a failed benchmark.
    testglean = [BINARY, "--strict"]
    log = write(folder / "log", unittest_run(1_000_000))
    for form in ("junit", "csv", "jsonl"):
        measure(f"1,000,000 unittest results to {form}", *testglean, "-f", form, log)
    measure("1,000,000 pytest results to junit", *testglean, write(log, pytest_run(1_000_000)))
    lines = 500_000_000 // len(STAMP + NOISE)
    write(log, (line for part in ([NOISE] * lines, unittest_run(1000)) for line in part))
    measure("500 MB of build output to junit", *testglean, log)
    log.unlink()
    for n in range(10_000):
        write(folder / f"{n:05}.log", pytest_run(200))
    measure("10,000 logs of 200 tests to jsonl", *testglean, "-f", "jsonl", folder)
    measure("history of those logs", BINARY, "history", "--strict", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
