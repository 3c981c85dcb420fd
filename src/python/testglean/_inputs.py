"""What a caller gives as a log or a list, made into something that the command can read."""
from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Mapping, Union

from ._records import Record
from ._report import Report, report_as_json_lines

StrPath = Union[str, "os.PathLike[str]"]
Log = Union[StrPath, bytes, Report]
Expect = Union[StrPath, Record, Iterable[str], Iterable[Record]]


@dataclass(frozen=True)
class Input:
    """An operand of the command, and the standard input that goes with it."""

    operand: str
    stdin: bytes = b""


def from_path(path: StrPath) -> Input:
    name = os.fsdecode(path)
    return Input("./-" if name == "-" else name)


def from_text(text: str | bytes) -> Input:
    return Input("-", text.encode(errors="surrogatepass") if isinstance(text, str) else memoryview(text).tobytes())


def from_log(log: Log) -> Input:
    """A string is the log itself if it is empty or has a line break, and otherwise a path."""
    if isinstance(log, Report):
        return Input("-", report_as_json_lines(log))
    if isinstance(log, os.PathLike) or (isinstance(log, str) and log and "\n" not in log and "\r" not in log):
        return from_path(log)
    if isinstance(log, (str, bytes, bytearray, memoryview)):
        return from_text(log)
    raise TypeError(f"a log is text, bytes, a path or a Report, not {type(log).__name__}")


def list_file(expect: Expect, folder: Path) -> str:
    """The file for --expect, which is written into `folder` unless it is one already."""
    if isinstance(expect, (str, os.PathLike)):
        return os.fspath(expect)
    file = folder / "expect"
    # A data set's rows may hold their lists as arrays or sets.
    file.write_text("".join(json.dumps(record, default=list) + "\n" for record in records(expect)), encoding="ascii")
    return os.fspath(file)


def records(expect: Record | Iterable[str] | Iterable[Record]) -> list[Record]:
    """Ids go in a record too, where none can be taken for a comment."""
    items: list[object] = [expect] if isinstance(expect, Mapping) else items_of(expect)
    found: list[Record] = [{key: item[key] for key in ("instance_id", "FAIL_TO_PASS", "PASS_TO_PASS") if key in item}
                           for item in items if isinstance(item, Mapping)]
    if ids := [item for item in items if isinstance(item, str)]:
        found.append({"FAIL_TO_PASS": ids})
    return found


def items_of(expect: Iterable[object]) -> list[object]:
    # A table would give the names of its columns, and a row of one its values. Either would pass for ids.
    if hasattr(expect, "columns") or hasattr(expect, "keys"):
        raise TypeError(f"expect cannot be a {type(expect).__name__}; give table.to_dict('records'), dict(row) "
                        "or list(ids)")
    if isinstance(expect, (bytes, bytearray)) or not isinstance(expect, Iterable):
        raise TypeError(f"expect is a record, a list of records or ids, or a path, not {type(expect).__name__}")
    items = list(expect)
    for item in items:
        if not isinstance(item, (str, Mapping)):
            raise TypeError(f"expect holds records or ids, not {type(item).__name__}")
    return items
