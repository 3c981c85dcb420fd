"""Follows the result of unittest's TextTestRunner and of the runners that are built on it."""
from __future__ import annotations

import functools
import os
import re
import sys
import unittest
from typing import Any, Callable

from . import remove_variables
from .notes import Notes, Real, describe, text_of

STATUSES = {"addFailure": "failed", "addError": "error", "addSkip": "skipped", "addExpectedFailure": "xfailed",
            "addUnexpectedSuccess": "xpassed"}
COUNTED = {"failures": "failures", "errors": "errors", "skipped": "skipped", "expected failures": "expectedFailures",
           "unexpected successes": "unexpectedSuccesses"}
RED_LISTS = ("failures", "errors", "unexpectedSuccesses")
# Without __module__, which has to agree with the function's frame.
WRAPPED = ("__name__", "__qualname__", "__doc__")


def call_before(owner: Any, name: str, action: Callable[[Any], None]) -> None:
    """Makes the method call action(self) first."""
    original = getattr(owner, name)

    @functools.wraps(original, WRAPPED)
    def method(self: Any, *arguments: Any, **options: Any) -> Any:
        action(self)
        return original(self, *arguments, **options)

    setattr(owner, name, method)


def before_imports(_: Any) -> None:
    """Of the tests."""
    if not Notes.is_in_run:
        remove_variables()


def before_test(_: Any) -> None:
    """A runner that is not recorded has tests too, and a run that one of them starts is no result."""
    if not Notes.is_in_run:
        Notes.is_in_run = True
        with Notes():
            Notes.mark_process()


def patch(module: Any) -> None:
    def patch_subclass(runner: type, **options: Any) -> None:
        super(module.TextTestRunner, runner).__init_subclass__(**options)
        if "run" in vars(runner):
            patch_runner(runner)

    patch_runner(module.TextTestRunner)
    module.TextTestRunner.__init_subclass__ = classmethod(patch_subclass)
    call_before(module.TestResult, "__init__", Run.take_result)
    call_before(module.TestResult, "startTest", before_test)
    call_before(module.TestProgram, "_initArgParsers", before_imports)


def patch_django(module: Any) -> None:
    call_before(module.DiscoverRunner, "__init__", before_imports)
    call_before(module.RemoteTestResult, "__init__", Run.take_result_of_worker)


def patch_runner(runner: Any) -> None:
    original = runner.run

    @functools.wraps(original, WRAPPED)
    def run(self: Any, *arguments: Any, **options: Any) -> Any:
        if Notes.is_in_run or not arguments:
            return original(self, *arguments, **options)
        current = Run(arguments[0])
        try:
            result = original(self, *arguments, **options)
        except BaseException as error:
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next  # without this frame
            current.end(error)
            raise
        current.end(None)
        return result

    runner.run = run


def file_of(module: str) -> str:
    return getattr(sys.modules.get(module), "__file__", None) or ""


def members_of(suite: Any) -> list[Any] | None:
    """Django's parallel suite has `subsuites`."""
    members = getattr(suite, "subsuites", None) or getattr(suite, "_tests", None)
    return members if isinstance(members, list) else None


def has_tests_in_main(suite: Any) -> bool:
    members = members_of(suite)
    return type(suite).__module__ == "__main__" if members is None else any(map(has_tests_in_main, members))


def name_of_main(suite: Any) -> str:
    if not has_tests_in_main(suite):
        return ""
    spec = getattr(sys.modules["__main__"], "__spec__", None)
    return str(spec.name) if spec else os.path.splitext(os.path.basename(file_of("__main__")))[0]


class Test:
    """A test, or what unittest reports in place of one."""

    def __init__(self, test: Any) -> None:
        self.id = str(test.id())
        self.module = type(test).__module__
        owner = f"{self.module}.{type(test).__qualname__}."
        fixture = None if isinstance(test, unittest.TestCase) else re.fullmatch(r"(\w+) \((.+)\)", self.id)
        if fixture:
            self.name, self.id = fixture[1], f"{fixture[2]}.{fixture[1]}"
            self.module = fixture[2] if fixture[2] in sys.modules else fixture[2].rpartition(".")[0]
        else:
            self.name = self.id[len(owner):] if self.id.startswith(owner) else self.id.rpartition(".")[2]
        self.is_failed_import = owner == "unittest.loader._FailedTest."
        self.start = 0.0
        self.seconds: float | None = None


def describe_import_error(text: str, module: str) -> tuple[str, str, str, int] | None:
    """The loader keeps only the text of what a module raised."""
    last = text.rpartition("Traceback (most recent call last):\n")[2]
    raised = re.search(r"^([\w.]+)(?:: (.*))?$", last, re.M)
    if not raised or last == text:
        return None
    frames = re.findall(r'^  File "(.*)", line (\d+)(, in )?', last, re.M)
    own_file = module.replace(".", os.sep) + ".py"
    file, line = ([("", "0")] + [frame[:2] for frame in frames if frame[0].endswith(own_file) or not frame[2]])[-1]
    return raised[1], raised[2] or "", file, int(line)


def take_out(suite: Any, ids: frozenset[str]) -> list[Any]:
    """Removes those tests, and the suites that are empty then. Returns the tests."""
    members = members_of(suite) or []
    taken, kept = [], []
    for member in members:
        if isinstance(member, unittest.TestCase) and Test(member).id in ids:
            taken.append(member)
        else:
            taken += take_out(member, ids)
            kept += [member] if members_of(member) != [] else []
    members[:] = kept
    return taken


class Run:
    current: Run | None = None

    def __init__(self, suite: Any) -> None:
        self.notes = Notes()
        self.result: Any = None
        self.running: dict[int, Test] = {}  # by the identity of the runner's object
        self.latest_id = ""
        self.has_forked_workers = self.is_replayed = False
        self.formatter = unittest.TestResult()
        self.start = Real.clock()
        Run.current = self
        Notes.enter_run()
        with self.notes:
            self.notes.begin("unittest", name_of_main(suite))
            self.start = Real.clock()
            if self.notes.settled:
                take_out(suite, self.notes.settled)
            if self.notes.died and hasattr(suite, "addTests") and not hasattr(suite, "subsuites"):
                suite.addTests(take_out(suite, self.notes.died))
            # Django's workers report to the result when a whole class is done. Forked ones can write notes themselves.
            if hasattr(suite, "subsuites"):
                self.has_forked_workers = sys.modules["multiprocessing"].get_start_method() == "fork"
                self.is_replayed = not self.has_forked_workers

    @staticmethod
    def take_result(result: Any) -> None:
        """The first result that is made in a run is the runner's."""
        run = Run.current
        if run and run.result is None:
            run.result = result
            with run.notes:
                if not run.has_forked_workers:
                    run.follow(result)

    @staticmethod
    def take_result_of_worker(result: Any) -> None:
        run = Run.current
        if run and run.has_forked_workers and run.notes.writer and not run.running:
            with run.notes:
                if run.notes.writer != Real.getpid():
                    run.notes.writer = Real.getpid()
                    run.notes.offer_stacks()
                run.follow(result)

    def follow(self, result: Any) -> None:
        handlers: dict[str, Callable[..., None]] = {
            "startTest": self.start_test, "stopTest": self.stop_test, "addSubTest": self.add_subtest,
            "addDuration": self.add_duration,
            **{name: functools.partial(self.add_result, status) for name, status in STATUSES.items()}}
        calls: list[str] = []

        def listen(name: str) -> None:
            original = getattr(result, name)

            def method(*arguments: Any, **options: Any) -> Any:
                # One of these may call another, as a result does that reports a subtest through addFailure.
                if not calls:
                    with self.notes:
                        handlers[name](result, *arguments, *options.values())
                calls.append(name)
                try:
                    return original(*arguments, **options)
                finally:
                    calls.pop()

            setattr(result, name, method)

        for name in handlers:
            if hasattr(result, name):
                listen(name)

    def start_test(self, result: Any, case: Any) -> None:
        test = Test(case)
        self.notes.renew_timer()
        description = case.shortDescription() if getattr(result, "descriptions", True) else None
        self.notes.send("start", test.id, test.name, file_of(test.module), description or "")
        self.running[id(case)] = test
        self.latest_id = test.id
        test.start = Real.clock()

    def add_duration(self, result: Any, case: Any, seconds: float) -> None:
        if id(case) in self.running:
            self.running[id(case)].seconds = seconds

    def stop_test(self, result: Any, case: Any) -> None:
        if isinstance(sys.exc_info()[1], KeyboardInterrupt) or id(case) not in self.running:
            return
        test = self.running.pop(id(case))
        seconds = test.seconds if self.is_replayed else Real.clock() - test.start
        if self.notes.keeps_all_output:
            self.send_output(result, test)
        self.notes.send("stop", test.id, "" if seconds is None else f"{seconds:.6f}")

    def add_subtest(self, result: Any, case: Any, subtest: Any, raised: Any) -> None:
        if raised:
            status = "failed" if issubclass(raised[0], case.failureException) else "error"
            self.add_result(status, result, subtest, raised)

    def add_result(self, status: str, result: Any, reported: Any, detail: Any = None) -> None:
        case = reported.test_case if isinstance(reported, getattr(unittest.case, "_SubTest")) else reported
        is_alone = id(case) not in self.running  # as a fixture is
        if is_alone and status == "skipped" and Test(case).id in self.notes.settled:
            return
        if is_alone and Test(case).id == self.latest_id:  # a cleanup has failed after its fixture
            self.notes.send("resume", self.latest_id)
            self.running[id(case)] = Test(case)
        elif is_alone:
            self.start_test(result, case)
        test = self.running[id(case)]
        if status in ("failed", "error"):
            raised = describe(detail[1], file_of(test.module))
            if test.is_failed_import:
                raised = describe_import_error(text_of(detail[1]), test.name) or raised
            self.formatter.tb_locals = getattr(result, "tb_locals", False)
            details = getattr(self.formatter, "_exc_info_to_string")(detail, case)
            title = "" if reported is case else f"{reported}\n"
            self.notes.send("result", test.id, status, *raised, title + details)
            self.send_output(result, test)
        else:
            self.notes.send("result", test.id, status, "", text_of(detail) if status == "skipped" else "", "", 0, "")
        if is_alone:
            self.notes.send("stop", self.running.pop(id(case)).id, "")

    def send_output(self, result: Any, test: Test) -> None:
        """What --buffer has held back."""
        streams = {"Stdout": getattr(result, "_stdout_buffer", None), "Stderr": getattr(result, "_stderr_buffer", None)}
        texts = {title: stream.getvalue().rstrip("\n") for title, stream in streams.items() if stream}
        output = "\n".join(f"{title}:\n{text}\n" for title, text in texts.items() if text)
        if output:
            self.notes.send("output", test.id, output)

    def end(self, error: BaseException | None) -> None:
        result = self.result
        with self.notes:
            if error:
                self.notes.send_death(error, is_wanted=isinstance(error, KeyboardInterrupt))
            counts = {word: len(getattr(result, name)) for word, name in COUNTED.items() if getattr(result, name)}
            red_results = len(result.failures) + len(result.errors)
            if self.notes.end({"tests": result.testsRun, **counts}, red_results, not result.wasSuccessful(),
                              bool(result.shouldStop), Real.clock() - self.start):
                for name in RED_LISTS:
                    getattr(result, name).clear()
            if self.notes.is_partial and not result.testsRun:
                result.testsRun = 1  # or the exit status would say that no test was found
        Run.current = None
        with self.notes:
            Notes.leave_run()
