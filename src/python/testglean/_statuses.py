"""A log's results in the form that SWE-bench's parsers give."""
from __future__ import annotations

from typing import Any, Dict, Iterable

from ._records import Record

WORDS = {"passed": "PASSED", "xpassed": "PASSED", "xfailed": "XFAIL", "skipped": "SKIPPED"}


class Statuses(Dict[str, str]):
    """Maps each test's id to PASSED, FAILED, ERROR, SKIPPED or XFAIL. A lookup also finds its other spellings."""

    __module__ = "testglean"

    def __init__(self, *args: Any, **kwargs: str) -> None:
        super().__init__(*args, **kwargs)
        self.spellings: dict[str, str] = {}
        """The names that are no id, with their statuses."""

    def __missing__(self, name: str) -> str:
        return self.spellings[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self.spellings

    def get(self, name: str, default: Any = None, /) -> Any:
        return self[name] if name in self else default

    def copy(self) -> Statuses:
        copy = Statuses(self)
        copy.spellings.update(self.spellings)
        return copy


def statuses_from_records(records: Iterable[Record]) -> Statuses:
    """From the rows of --by name. A pass that would not meet a list is left out."""
    statuses = Statuses()
    for row in records:
        names = statuses if row["is_id"] else statuses.spellings
        if row["red"]:
            names[row["name"]] = "ERROR" if row["status"] == "error" else "FAILED"
        elif row["met"]:
            names[row["name"]] = WORDS[row["status"]]
    return statuses
