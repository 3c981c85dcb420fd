"""What changed between two logs."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ._records import Status, Verdict
from ._statuses import Statuses


@dataclass(frozen=True)
class Change:
    """One row of `testglean diff`. testglean-compare(7) lists the kinds of `change`."""

    type: Literal["change"]
    change: str
    id: str | None
    """None, like `classname` and `name`, in a change about a whole run or log."""
    classname: str | None
    name: str | None
    old_status: Status | None
    new_status: Status | None
    old_duration: float | None
    new_duration: float | None
    message: str | None
    source: str
    line: int | None
    env: str | None
    freed: bool
    """Whether the test has no old result because an import, a fixture or the runner's start had failed."""


@dataclass(frozen=True)
class Diff:
    """The changes between two logs, and the lists of a SWE-bench record that the second meets."""

    changes: tuple[Change, ...]
    fail_to_pass: list[str]
    pass_to_pass: list[str]
    verdict: Verdict
    """It is "failed" if there is a regression."""
    warnings: tuple[str, ...]


def diff_from_changes(changes: tuple[Change, ...], before: Statuses, after: Statuses, verdict: Verdict,
                      warnings: tuple[str, ...]) -> Diff:
    freed = {change.id for change in changes if change.freed}
    old = {name: before.get(name, "ERROR" if name in freed else None)
           for name, status in after.items() if status == "PASSED"}
    return Diff(changes, [name for name, status in old.items() if status in ("FAILED", "ERROR")],
                [name for name, status in old.items() if status == "PASSED"], verdict, warnings)
