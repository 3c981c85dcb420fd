"""Python unittest and pytest results out of console logs.

    report = testglean.read("ci.log")
    for test in report.failed:
        print(test.id, test.message)

Each call runs the testglean command and loads its JSON Lines. The manual is testglean-python(3).
"""
from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Iterable, Mapping, overload

from . import _command, _inputs
from ._command import Error, OptionValue
from ._diff import Change, Diff, diff_from_changes
from ._inputs import Expect, Input, Log, StrPath
from ._records import Grade, Outcome, Record, Run, RunFailure, State, Status, Test, UnnamedGroup, Verdict
from ._records import from_record, grade_from_record
from ._report import Report, report_from_records
from ._statuses import Statuses, statuses_from_records

__all__ = ["Change", "Diff", "Error", "Grade", "NoRunError", "Outcome", "Report", "Run", "RunFailure", "State",
           "Status", "Statuses", "Test", "UnnamedGroup", "Verdict", "diff", "grade", "parse", "read", "statuses"]

_EXIT_ERROR, _EXIT_NO_RUN = 2, 3
_VERDICTS: dict[int, Verdict] = {0: "passed", 1: "failed", 2: "unreadable", 4: "unknown"}


class NoRunError(Error):
    """The input holds no test run, and `allow_empty` was not given."""


def parse(log: str | bytes, *, allow_empty: bool = False, **options: OptionValue) -> Report:
    """Read a log that is in memory. As bytes, it may have any encoding or compression that a file may have."""
    return _report(_inputs.from_text(log), allow_empty, options)


def read(path: StrPath, *, allow_empty: bool = False, **options: OptionValue) -> Report:
    """Read a log, a stored report, an archive or a folder.

    `options` are the command's options for reading and selecting: capture="all" is `--capture all`.
    """
    return _report(_inputs.from_path(path), allow_empty, options)


def statuses(log: Log, test_spec: object = None, **options: OptionValue) -> Statuses:
    """The status of each test, as SWE-bench's parsers give it. A string is always the log's text, and never a path.

    `test_spec` is not used. It is there because SWE-bench passes one to every parser.
    """
    return _statuses(_inputs.from_text(log) if isinstance(log, str) else _inputs.from_log(log), options)


# A mapping is also an iterable of strings, which is the overlap that mypy sees.
@overload
def grade(log: Log, expect: Record, **options: OptionValue) -> Grade: ...  # type: ignore[misc]


@overload
def grade(log: Log, expect: StrPath | Iterable[str] | Iterable[Record],
          **options: OptionValue) -> tuple[Grade, ...]: ...


def grade(log: Log, expect: Expect, **options: OptionValue) -> Grade | tuple[Grade, ...]:
    """Hold a log against the tests that must pass in it. A string without a line break is a path.

    One SWE-bench record gives one Grade. A list of records or of ids, or the path of a file for `--expect`, gives a
    Grade for each log of an archive or a folder.
    """
    source = _inputs.from_log(log)
    if not isinstance(expect, Mapping):
        return _grades(source, expect, options)
    # A lone log is the record's whatever its name. Among several, the instance_id picks it.
    if source.operand == "-" or not os.path.isdir(source.operand):
        grades = _grades(source, {key: expect[key] for key in expect if key != "instance_id"}, options)
        if len(grades) == 1:
            return replace(grades[0], instance_id=expect.get("instance_id"))
    graded = [grade for grade in _grades(source, expect, options) if grade.met is not None]
    if not graded:
        raise NoRunError(f"{source.operand} holds no log")
    return min(graded, key=lambda grade: bool(grade.met))


def diff(before: Log, after: Log, *, allow_empty: bool = False, **options: OptionValue) -> Diff:
    """Compare two logs, as `testglean diff` does. A string without a line break is a path."""
    old, new = _inputs.from_log(before), _inputs.from_log(after)
    flags = [*_command.flags(options), *(["--allow-empty"] if allow_empty else []), "diff"]
    with TemporaryDirectory() as folder:
        spilled = Path(folder, "before")
        if old.operand == "-":
            spilled.write_bytes(old.stdin)
        done = _command.run(flags, [str(spilled) if old.operand == "-" else old.operand, new.operand], new.stdin)
    if done.status in (_EXIT_ERROR, _EXIT_NO_RUN):
        raise (Error if done.status == _EXIT_ERROR else NoRunError)(done.message.replace(str(spilled), "-"))
    changes = tuple(from_record(Change, row, source=row["source"].replace(str(spilled), "-")) for row in done.records())
    return diff_from_changes(changes, _statuses(old, options), _statuses(new, options), _VERDICTS[done.status],
                             tuple(warning.replace(str(spilled), "-") for warning in done.warnings))


def _statuses(source: Input, options: Mapping[str, OptionValue]) -> Statuses:
    done = _command.run(["--by=name", *_command.flags(options)], [source.operand], source.stdin)
    found = statuses_from_records(done.records())
    if done.status == _EXIT_ERROR:
        raise Error(done.message, found)
    return found


def _grades(source: Input, expect: Expect, options: Mapping[str, OptionValue]) -> tuple[Grade, ...]:
    with TemporaryDirectory() as folder:
        flags = ["--by=log", f"--expect={_inputs.list_file(expect, Path(folder))}", *_command.flags(options)]
        done = _command.run(flags, [source.operand], source.stdin)
    grades = tuple(map(grade_from_record, done.records()))
    if done.status == _EXIT_ERROR:
        raise Error(done.message.replace(folder + os.sep, ""), grades)
    return grades


def _report(source: Input, allow_empty: bool, options: Mapping[str, OptionValue]) -> Report:
    flags = ["--check", *_command.flags(options), *(["--allow-empty"] if allow_empty else [])]
    done = _command.run(flags, [source.operand], source.stdin)
    if done.status == _EXIT_NO_RUN:
        raise NoRunError(done.message)
    report = report_from_records(done.records(), _VERDICTS[done.status], done.warnings)
    # An empty verdict shares its exit status with "failed", or under --allow-empty with "passed".
    if done.status in ((0, 1) if report.runs else (0,)) and all(run.verdict == "empty" for run in report.runs):
        report = replace(report, verdict="empty")
    if done.status == _EXIT_ERROR:
        raise Error(done.message, report)
    return report
