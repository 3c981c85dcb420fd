"""Python unittest and pytest results out of console logs.

    report = testglean.read("ci.log")
    for test in report.failed:
        print(test.id, test.message)

Each call runs the testglean command and loads its JSON Lines. The manual is testglean-python(3).
"""
from __future__ import annotations

import os
from typing import Mapping

from . import _command
from ._command import Error, OptionValue
from ._records import Outcome, Run, RunFailure, State, Status, Test, UnnamedGroup, Verdict
from ._report import Report, report_from_records

__all__ = ["Error", "NoRunError", "Outcome", "Report", "Run", "RunFailure", "State", "Status", "Test", "UnnamedGroup",
           "Verdict", "parse", "read"]

_EXIT_FAILED, _EXIT_ERROR, _EXIT_NO_RUN = 1, 2, 3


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


def _report(operand: str, stdin: bytes, allow_empty: bool, options: Mapping[str, OptionValue]) -> Report:
    flags = ["--check", *_command.flags(options), *(["--allow-empty"] if allow_empty else [])]
    done = _command.run(flags, [operand], stdin)
    if done.status == _EXIT_NO_RUN:
        raise NoRunError(done.message)
    verdict: Verdict = ("unreadable" if done.status == _EXIT_ERROR else "failed" if done.status == _EXIT_FAILED
                        else "passed" if done.stdout else "empty")
    report = report_from_records(done.records(), verdict, done.warnings)
    if done.status == _EXIT_ERROR:
        error = Error(done.message)
        error.partial = report
        raise error
    return report
