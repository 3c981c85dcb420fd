"""testglean's JSON Lines records as immutable objects. testglean(5) says what each key means."""
from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, Mapping, TypeVar

Status = Literal["passed", "failed", "error", "skipped", "xfailed", "xpassed"]
State = Literal["verified", "mismatch", "incomplete", "unverified"]
Verdict = Literal["passed", "failed", "unknown", "empty", "unreadable"]
Record = Mapping[str, Any]
T = TypeVar("T")


@dataclass(frozen=True)
class Outcome:
    """How one attempt at a test ended."""

    status: Status
    duration: float | None
    duration_source: Literal["runner", "clock"] | None
    exception: str | None
    message: str | None
    details: str | None = field(repr=False)
    output: str | None = field(repr=False)
    file: str | None
    file_line: int | None
    line: int | None


@dataclass(frozen=True)
class Test(Outcome):
    """One execution of a test. Its outcome is that of the last attempt, and `retries` holds the earlier ones."""

    __test__ = False  # so that pytest does not collect this class from a file that imports it

    type: Literal["test"]
    source: str
    run: int
    id: str
    classname: str
    name: str
    env: str | None
    description: str | None
    cause: str | None
    red: bool
    """Whether it counts against its run."""
    properties: dict[str, str] | None = field(hash=False)
    retries: tuple[Outcome, ...]


@dataclass(frozen=True)
class RunFailure(Outcome):
    """Why a run failed through no test's fault: it never started, say, or it missed a coverage threshold."""

    name: str


@dataclass(frozen=True)
class UnnamedGroup:
    """Tests that the log shows only as dots."""

    file: str | None
    status: Status
    count: int


@dataclass(frozen=True)
class Run:
    """One run of a test runner, with its tests."""

    type: Literal["run"]
    format: int
    source: str
    run: int
    runner: str
    name: str | None
    env: str | None
    line: int | None
    state: State
    started: str | None
    duration: float | None
    declared: dict[str, int] | None = field(hash=False)
    declared_failure: bool
    stopped_early: bool
    verdict: Verdict
    doubt: str | None
    retry: bool
    retried: int
    ignored: bool
    directory: str | None
    properties: dict[str, str] = field(hash=False)
    unnamed: int
    unnamed_groups: tuple[UnnamedGroup, ...]
    note: str | None
    failure: RunFailure | None
    records: int
    tests: tuple[Test, ...] = field(repr=False)


@dataclass(frozen=True)
class Grade:
    """One log, held against the tests that must pass in it. `passed` to `unnamed` are counts of its tests."""

    type: Literal["log"]
    source: str | None
    """None for an instance that has no log."""
    instance_id: str | None
    met: bool | None
    """None, like `missing`, `not_passed` and the counts of the two lists, for a log that belongs to no instance."""
    missing: tuple[str, ...] | None
    not_passed: tuple[str, ...] | None
    fail_to_pass_passed: int | None
    fail_to_pass_listed: int | None
    pass_to_pass_passed: int | None
    pass_to_pass_listed: int | None
    verdict: Verdict
    """Of the whole log. It is "failed" beside a true `met` when only tests that are not listed failed."""
    runs: int
    state: State | None
    cause: str | None
    note: str | None
    passed: int
    failed: int
    error: int
    skipped: int
    xfailed: int
    xpassed: int
    excused: int
    unnamed: int

    @property
    def fail_to_pass_share(self) -> float | None:
        """The share of FAIL_TO_PASS, or of a list of ids, that passed. It is 1 for an empty list."""
        return share(self.fail_to_pass_passed, self.fail_to_pass_listed)

    @property
    def pass_to_pass_share(self) -> float | None:
        """The same for PASS_TO_PASS."""
        return share(self.pass_to_pass_passed, self.pass_to_pass_listed)


def share(passed: int | None, listed: int | None) -> float | None:
    return None if passed is None else passed / listed if listed else 1.0


def from_record(kind: type[T], record: Record, **nested: object) -> T:
    """A dataclass filled from a record. Keys that a later version of the command adds are left out."""
    keys = vars(kind)["__dataclass_fields__"]
    return kind(**{**{key: record.get(key) for key in keys}, **nested})


def test_from_record(record: Record) -> Test:
    return from_record(Test, record, retries=tuple(from_record(Outcome, retry) for retry in record["retries"]))


def run_from_record(record: Record, tests: list[Test]) -> Run:
    return from_record(Run, record, tests=tuple(tests),
                       failure=record["failure"] and from_record(RunFailure, record["failure"]),
                       unnamed_groups=tuple(from_record(UnnamedGroup, group) for group in record["unnamed_groups"]))


def grade_from_record(record: Record) -> Grade:
    lists = {key: tuple(record[key]) for key in ("missing", "not_passed") if record[key] is not None}
    return from_record(Grade, record, **lists)
