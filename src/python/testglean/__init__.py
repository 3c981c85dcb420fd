"""Python unittest and pytest results out of console logs.

    report = testglean.read("ci.log")
    for test in report.failed:
        print(test.id, test.message)

Each call runs the testglean command and loads its JSON Lines. The manual is testglean-python(3).
"""
from __future__ import annotations

import json
import os
from dataclasses import replace
from typing import Iterable, Mapping

from . import _command
from ._command import Error, OptionValue
from ._records import Grade, Outcome, Record, Run, RunFailure, State, Status, Test, UnnamedGroup, Verdict
from ._records import grade_from_record
from ._report import Report, report_from_records

__all__ = ["Error", "Grade", "NoRunError", "Outcome", "Report", "Run", "RunFailure", "State", "Status", "Test",
           "UnnamedGroup", "Verdict", "grade", "parse", "read"]

_EXIT_ERROR, _EXIT_NO_RUN = 2, 3
_VERDICTS: dict[int, Verdict] = {0: "passed", 1: "failed", 2: "unreadable", 4: "unknown"}


class NoRunError(Error):
    """The input holds no test run, and `allow_empty` was not given."""


def parse(log: str | bytes, *, allow_empty: bool = False, **options: OptionValue) -> Report:
    """Read a log that is in memory. As bytes, it may have any encoding or compression that a file may have."""
    content = log.encode(errors="surrogatepass") if isinstance(log, str) else memoryview(log).tobytes()
    return _report("-", content, allow_empty, options)


def read(path: str | os.PathLike[str], *, allow_empty: bool = False, **options: OptionValue) -> Report:
    """Read a log, a stored report, an archive or a folder.

    `options` are the command's options for reading and selecting: capture="all" is `--capture all`.
    """
    return _report(_command.operand(path), b"", allow_empty, options)


def grade(path: str | os.PathLike[str], expect: str | os.PathLike[str] | Iterable[str] | Record | Iterable[Record],
          **options: OptionValue) -> tuple[Grade, ...]:
    """Hold a log, or each log of an archive or a folder, against the tests that must pass in it.

    `expect` is a list of test ids, one or many SWE-bench records, or the path of a file for `--expect`.
    """
    file, stdin = (os.fspath(expect), b"") if isinstance(expect, (str, os.PathLike)) else ("/dev/stdin", _lists(expect))
    done = _command.run(["--by=log", f"--expect={file}", *_command.flags(options)], [_command.operand(path)], stdin)
    grades = tuple(map(grade_from_record, done.records()))
    if done.status == _EXIT_ERROR:
        raise Error(done.message, grades)
    return grades


def _lists(expect: Iterable[str] | Record | Iterable[Record]) -> bytes:
    """As JSON Lines. Ids go in a record too, where none can be taken for a comment."""
    items: list[str | Record] = [expect] if isinstance(expect, Mapping) else [*expect]
    records = [{key: item[key] for key in ("instance_id", "FAIL_TO_PASS", "PASS_TO_PASS") if key in item}
               for item in items if not isinstance(item, str)]
    if ids := [item for item in items if isinstance(item, str)]:
        records.append({"FAIL_TO_PASS": ids})
    # A data set's rows may hold their lists as arrays or sets.
    return "".join(json.dumps(record, default=list) + "\n" for record in records).encode()


def _report(operand: str, stdin: bytes, allow_empty: bool, options: Mapping[str, OptionValue]) -> Report:
    flags = ["--check", *_command.flags(options), *(["--allow-empty"] if allow_empty else [])]
    done = _command.run(flags, [operand], stdin)
    if done.status == _EXIT_NO_RUN:
        raise NoRunError(done.message)
    report = report_from_records(done.records(), _VERDICTS[done.status], done.warnings)
    # An empty verdict shares its exit status with "failed", or under --allow-empty with "passed".
    if done.status in ((0, 1) if report.runs else (0,)) and all(run.verdict == "empty" for run in report.runs):
        report = replace(report, verdict="empty")
    if done.status == _EXIT_ERROR:
        raise Error(done.message, report)
    return report
