"""The result of reading a log."""
from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Iterable, Iterator

from ._records import Record, Run, Test, Verdict, from_record, run_from_record, test_from_record


@dataclass(frozen=True)
class Report:
    """The runs that were found, in the order of the log."""

    runs: tuple[Run, ...]
    tests: tuple[Test, ...] = field(repr=False)
    """The tests of all the runs. Those that the log shows only as dots are counted in each run's `unnamed`."""
    failed: tuple[Test, ...] = field(repr=False)
    """The tests that failed or erred, and one with the classname "testglean" for each run that failed otherwise."""
    verdict: Verdict
    """What `testglean --check` says of the whole."""
    warnings: tuple[str, ...]


def run_as_test(run: Run) -> Test:
    """The error that stands for a failed run, as it does in a JUnit report."""
    if run.failure:
        known = vars(run.failure)
    else:
        known = {"name": "incomplete run" if run.state == "incomplete" else "failed run", "status": "error",
                 "message": run.note or "the run failed, and its log names no failing test", "line": run.line}
    return from_record(Test, known, type="test", source=run.source, run=run.run, env=run.env, classname="testglean",
                       id=f"testglean.{known['name']}", red=True, retries=())


def failures(run: Run) -> Iterator[Test]:
    tests = [test for test in run.tests if test.red]
    yield from tests
    if run.verdict in ("failed", "unreadable") and (run.failure or not tests):
        yield run_as_test(run)


def report_from_records(records: Iterable[Record], verdict: Verdict, warnings: tuple[str, ...]) -> Report:
    groups: list[tuple[Record, list[Test]]] = []
    for record in records:
        if record["type"] == "run":
            groups.append((record, []))
        elif record["type"] == "test":
            groups[-1][1].append(test_from_record(record))
    runs = tuple(run_from_record(*group) for group in groups)
    return Report(runs, tuple(test for run in runs for test in run.tests),
                  tuple(test for run in runs for test in failures(run)), verdict, warnings)


def report_as_json_lines(report: Report) -> bytes:
    lines = []
    for run in report.runs:
        lines.append(json.dumps({**vars(run), "tests": None, "records": len(run.tests)}, default=vars,
                                separators=(",", ":")))
        lines.extend(json.dumps(test, default=vars) for test in run.tests)
    return "".join(line + "\n" for line in lines).encode()
