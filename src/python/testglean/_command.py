"""Runs the testglean command, which does all the reading."""
from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Mapping, Sequence, Union

from ._records import Record

OptionValue = Union[str, int, "os.PathLike[str]"]
# The command's other options choose what it writes, and where.
OPTIONS = ("capture", "encoding", "env", "env_pattern", "jobs", "known", "match", "max_input", "max_output",
           "slowest", "status", "strip_prefix")
WARNING = re.compile(r"testglean: (?:(?!error: ).)*?warning: ")


class Error(Exception):
    """The command refused an option or could not read an input. The text is the command's own message."""

    __module__ = "testglean"

    def __init__(self, message: str, partial: Any = None) -> None:
        super().__init__(message)
        self.partial = partial
        """What the call would have returned for the inputs that could be read; None if it did not get that far."""


@dataclass(frozen=True)
class Completed:
    status: int
    stdout: bytes
    warnings: tuple[str, ...]
    message: str

    def records(self) -> Iterator[Record]:
        return map(json.loads, self.stdout.splitlines())


def executable() -> str:
    """The command that was installed with this module, even if its environment is not activated; else PATH's."""
    packages = Path(__file__).parents[1]
    if packages.match("lib*/*/*-packages"):
        commands = packages.parents[2] / "bin"
    elif packages.match("Lib/site-packages"):
        commands = packages.parents[1] / "Scripts"
    elif packages.match("Python*/site-packages"):  # `pip install --user` on Windows
        commands = packages.parent / "Scripts"
    else:  # `pip install --target`
        commands = packages / "bin"
    found = shutil.which("testglean", path=commands) or shutil.which("testglean")
    if not found:
        raise Error(f"the testglean command is neither in {commands} nor on PATH")
    return found


def flags(options: Mapping[str, OptionValue]) -> Iterator[str]:
    for name, value in options.items():
        if name not in OPTIONS:
            raise TypeError(f"unexpected keyword argument {name!r}; the options are {', '.join(OPTIONS)}")
        yield f"--{name.replace('_', '-')}={value if isinstance(value, int) else os.fspath(value)}"


def run(options: Sequence[str], operands: Sequence[str], stdin: bytes = b"") -> Completed:
    """Convert to JSON Lines. Any exit status that the manual lists is returned, and any other end is an Error."""
    command = [executable(), "--format=jsonl", *options, "--", *operands]
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, check=False)
    except OSError as error:
        raise Error(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode not in range(5):
        how = f"signal {-done.returncode}" if done.returncode < 0 else f"status {done.returncode}"
        raise Error(f"{command[0]} ended with {how}")
    lines = [line.decode(errors="replace") for line in done.stderr.splitlines() if line.startswith(b"testglean: ")]
    warnings = tuple(line for line in lines if WARNING.match(line))
    return Completed(done.returncode, done.stdout, warnings, "\n".join(x for x in lines if not WARNING.match(x)))
