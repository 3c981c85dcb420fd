"""One run's file of notes, and testglean's answers. src/exec/notes.h describes both."""
from __future__ import annotations

import faulthandler
import io
import itertools
import os
import signal
import sys
import time
import traceback
from types import TracebackType

from . import FOLDER, add_variables, lineage, marker_of, remove_variables

APPEND = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
PATIENCE_SECONDS = 10


class Real:
    """Tests replace these in their modules, and freezegun and pyfakefs also wherever they were imported."""
    clock = staticmethod(time.perf_counter)
    sleep = staticmethod(time.sleep)
    getpid = staticmethod(os.getpid)
    open = staticmethod(os.open)
    close = staticmethod(os.close)
    write = staticmethod(os.write)
    fstat = staticmethod(os.fstat)
    stat = staticmethod(os.stat)
    ftruncate = staticmethod(os.ftruncate)
    unlink = staticmethod(os.unlink)
    FileIO = io.FileIO


def create_next(prefix: str) -> tuple[str, int]:
    """Creates the first of PREFIX1, PREFIX2 and so on that does not exist. Returns its path and descriptor."""
    for number in itertools.count(1):
        try:
            return f"{prefix}{number}", Real.open(f"{prefix}{number}", APPEND | os.O_CREAT | os.O_EXCL, 0o600)
        except FileExistsError:
            pass
    raise AssertionError


def text_of(value: object) -> str:
    try:
        return str(value)
    except Exception:
        return f"<unprintable {type(value).__name__}>"


def describe(error: BaseException, own_file: str) -> tuple[str, str, str, int]:
    """The exception, its message, and its deepest place in the test's own file or else ("", 0)."""
    while len(members(error)) == 1:
        error = members(error)[0]
    kind = type(error)
    name = ("" if kind.__module__ in ("builtins", "__main__") else f"{kind.__module__}.") + kind.__qualname__
    if isinstance(error, SyntaxError) and error.filename and error.lineno and not error.filename.startswith("<"):
        return name, text_of(error.msg), error.filename, error.lineno
    line = 0
    entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == own_file:
            line = entry.tb_lineno or 0
        entry = entry.tb_next
    return name, text_of(error).strip().partition("\n")[0], own_file if line else "", line


def members(error: BaseException) -> tuple[BaseException, ...]:
    is_group = any(kind.__name__ == "BaseExceptionGroup" for kind in type(error).__mro__)
    return tuple(getattr(error, "exceptions")) if is_group else ()


class Notes:
    """`with notes:` is round all that the recorder does in a run. After an exception there, the text is read."""
    is_in_run = False  # in this process; a run that starts meanwhile is a test's

    def __init__(self) -> None:
        self.path = ""
        self.descriptor = -1
        self.identity = (0, 0)
        self.writer = 0  # the process that may write
        self.stacks = -1
        self.deadline = 0.0
        self.keeps_all_output = False
        self.is_partial = False
        self.checks_coverage = True
        self.settled: frozenset[str] = frozenset()
        self.died: frozenset[str] = frozenset()

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, entry: TracebackType | None) -> bool:
        if not isinstance(error, Exception):
            return False
        if self.writer == Real.getpid():
            self.writer = 0
            try:
                Real.ftruncate(self.file(), 0)
            except OSError:
                pass
        return True

    @staticmethod
    def enter_run() -> None:
        Notes.is_in_run = True
        remove_variables()

    @staticmethod
    def leave_run() -> None:
        Notes.is_in_run = False
        add_variables(os.environ)

    @staticmethod
    def mark_process() -> None:
        Real.close(Real.open(marker_of(lineage[-1]), APPEND | os.O_CREAT, 0o600))

    def begin(self, runner: str, module: str = "", directory: str = "", is_retry: bool = False) -> None:
        try:
            self.mark_process()
            self.path, self.descriptor = create_next(os.path.join(FOLDER, "run-"))
            status = Real.fstat(self.descriptor)
            self.identity = (status.st_dev, status.st_ino)
            self.writer = Real.getpid()
            env = os.environ.get("TOX_ENV_NAME") or os.environ.get("NOX_CURRENT_SESSION", "")
            self.send("run", runner, self.writer, env, module, directory, repr([os.getcwd(), *sys.argv]), int(is_retry))
        except OSError as error:
            # Without a file, testglean cannot know of this run.
            if not self.path and sys.stderr:
                print(f"testglean: warning: the recorder cannot write ({error.strerror}), "
                      "so this run is read from its text", file=sys.stderr)
            raise
        self.follow(self.path)

    def follow(self, path: str) -> None:
        """Takes the answer to the start of that run."""
        self.path = path
        seconds, *fields = self.answer("start") or ["0", "0", "0", "1"]
        self.keeps_all_output, self.is_partial, self.checks_coverage = (flag == "1" for flag in fields[:3])
        self.settled = frozenset(field[1:] for field in fields[3:] if field[0] == "-")
        self.died = frozenset(field[1:] for field in fields[3:] if field[0] == "!")
        if float(seconds):
            self.deadline = Real.clock() + float(seconds)
            self.offer_stacks()

    def answer(self, question: str) -> list[str]:
        end = Real.clock() + PATIENCE_SECONDS
        while Real.clock() < end:
            try:
                with Real.FileIO(f"{self.path}.{question}") as file:
                    fields = file.readall().decode().split("\0")
                if fields[-2:] == ["", ""]:
                    return fields[:-2]
            except FileNotFoundError:
                Real.stat(self.path)
            Real.sleep(0.002)
        return []

    def offer_stacks(self) -> None:
        """Has faulthandler show where this process is when the time is up, even if no Python code can run then."""
        if not self.deadline:
            return
        self.stacks = create_next(self.path + ".stacks-")[1]
        if hasattr(faulthandler, "register"):
            faulthandler.register(signal.SIGURG, self.stacks)
            os.register_at_fork(after_in_child=lambda: faulthandler.unregister(signal.SIGURG))
        self.renew_timer()

    def renew_timer(self) -> None:
        """For a system without signals. There is one such timer, and pytest cancels it after each failure."""
        if self.stacks >= 0 and not hasattr(faulthandler, "register"):
            faulthandler.dump_traceback_later(max(self.deadline - Real.clock(), 0.001), file=self.stacks)

    def file(self) -> int:
        """A test may have closed the descriptor, and its number may be another file's by now."""
        try:
            status = Real.fstat(self.descriptor)
            if (status.st_dev, status.st_ino) == self.identity:
                return self.descriptor
        except OSError:
            pass
        self.descriptor = Real.open(self.path, APPEND)
        return self.descriptor

    def send(self, *fields: object) -> None:
        if self.writer != Real.getpid():
            return
        text = ("%s\0" * len(fields)) % fields
        if text.count("\0") > len(fields):
            text = "".join([str(field).replace("\0", "\ufffd") + "\0" for field in fields])
        note = text.encode("utf-8", "backslashreplace")
        if Real.write(self.file(), note) != len(note):
            raise OSError("the disk is full")

    def send_death(self, error: BaseException, is_wanted: bool) -> None:
        """The exception that ends the run. It is wanted if a person or a test asked for the end."""
        exception, message, _, _ = describe(error, "")
        details = "".join(traceback.format_exception(type(error), error, error.__traceback__))
        self.send("death", exception, message, details, int(is_wanted))

    def end(self, counts: dict[str, int], red_results: int, has_failed: bool, stopped_early: bool,
            seconds: float) -> bool:
        """Returns whether --known excuses the run."""
        for word, count in counts.items():
            self.send("count", word, count)
        self.send("end", red_results, int(has_failed), int(stopped_early), f"{seconds:.3f}")
        if self.writer != Real.getpid():
            return False
        is_excused = self.answer("end") == ["1"]
        Real.close(self.file())
        self.writer = 0
        Real.unlink(marker_of(lineage[-1]))
        return is_excused
