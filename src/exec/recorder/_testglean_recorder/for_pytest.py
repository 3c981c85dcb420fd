"""The plugin for pytest. Under xdist the controller writes the notes, from the reports of its workers."""
from __future__ import annotations

import os
import sys
from typing import Any, Callable, Generator, TypeVar

from . import WORKER_OF, add_variables
from .notes import Notes, Real, describe, text_of

Function = TypeVar("Function")
Wrapper = Generator[None, Any, None]

# The attribute of a report that carries its exception, since a worker sends no exception itself.
RAISED = "_testglean_raised"
OK, TESTS_FAILED, INTERRUPTED, NO_TESTS = 0, 1, 2, 5


def hook(**options: bool) -> Callable[[Function], Function]:
    marker: Callable[[Function], Function] = sys.modules["pluggy"].HookimplMarker("pytest")(**options)
    return marker


class Untouched(int):
    """An exit status that no other plugin has assigned."""


def patch(module: Any) -> None:
    original = module.get_config

    def get_config(*arguments: Any, **options: Any) -> Any:
        config = original(*arguments, **options)
        if not Notes.is_in_run:
            recorder = Recorder(config)
            with recorder.notes:
                config.pluginmanager.register(recorder, "testglean")
                config.add_cleanup(Notes.leave_run)
                Notes.enter_run()
        return config

    module.get_config = get_config


def path_of(node: Any) -> str:
    return str(node.path if hasattr(node, "path") else node.fspath)


def status_of(report: Any) -> str:
    if report.outcome not in ("passed", "skipped"):
        return "failed" if report.when == "call" else "error"
    if hasattr(report, "wasxfail"):
        return "xpassed" if report.passed else "xfailed"
    return str(report.outcome)


def reason_of(report: Any) -> str:
    """The message of a result that no exception explains."""
    if hasattr(report, "wasxfail"):
        return without("reason: ", text_of(report.wasxfail))
    if isinstance(report.longrepr, (tuple, list)):
        return without("Skipped: ", report.longrepr[2]) if report.longrepr[2] != "Skipped" else ""
    crash = getattr(report.longrepr, "reprcrash", None)
    return text_of(crash.message if crash else report.longrepr or "")


def without(prefix: str, text: str) -> str:
    return text[len(prefix):] if text.startswith(prefix) else text


class Recorder:
    def __init__(self, config: Any) -> None:
        self.config = config
        self.notes = Notes()
        self.worker_of = os.environ.get(WORKER_OF)
        self.start = 0.0
        self.paths: dict[str, str] = {}  # from the root, and as printed
        self.seconds: dict[str, float] = {}  # of each test that is running, so far
        self.retried: set[str] = set()  # of those, the ones between two attempts
        self.red: set[str] = set()
        self.sections: dict[str, dict[tuple[str, str], None]] = {}  # a subtest's are in no later report
        self.red_results = 0
        self.failed_reports = 0  # which leaves out the attempts before a test's last
        self.interrupt: Any = None

    def id_of(self, nodeid: str) -> str:
        path, separator, names = nodeid.partition("::")
        if path not in self.paths:
            self.paths[path] = path and self.config.cwd_relative_nodeid(path)
        return self.paths[path] + separator + names

    @hook(tryfirst=True)
    def pytest_sessionstart(self, session: Any) -> None:
        with self.notes:
            option = self.config.option
            self.start = Real.clock()
            if hasattr(self.config, "workerinput"):
                if self.worker_of:
                    self.notes.follow(self.worker_of)
            elif not any(getattr(option, name, None) for name in (
                    "collectonly", "showfixtures", "show_fixtures_per_test", "setuponly", "setupplan", "cacheshow")):
                self.notes.begin("pytest", "", str(self.config.rootpath), is_retry=getattr(option, "lf", False))
            coverage = self.config.pluginmanager.getplugin("_cov")
            if coverage and not self.notes.checks_coverage:
                coverage.options.cov_fail_under = 0

    @hook(optionalhook=True)
    def pytest_xdist_setupnodes(self) -> None:
        """No test runs in this process, and a worker may have to be replaced at any time."""
        if self.notes.path:
            add_variables(os.environ)
            os.environ[WORKER_OF] = self.notes.path
            self.config.add_cleanup(lambda: os.environ.pop(WORKER_OF, None))

    @hook(hookwrapper=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Wrapper:
        yield
        with self.notes:
            settled = self.notes.settled
            deselected = [item for item in items if self.id_of(item.nodeid) in settled] if settled else []
            if deselected:
                items[:] = [item for item in items if self.id_of(item.nodeid) not in settled]
                self.config.hook.pytest_deselected(items=deselected)
            if self.notes.died:
                items.sort(key=lambda item: self.id_of(item.nodeid) in self.notes.died)

    def attach_exception(self, outcome: Any, call: Any, node: Any) -> None:
        with self.notes:
            report = None if outcome.excinfo else outcome.get_result()
            call = call or getattr(report, "call", None)
            if not (report and report.failed and call and call.excinfo and self.notes.path):
                return
            error = call.excinfo.value
            if type(error).__name__ == "CollectError" and error.__cause__:
                error = error.__cause__
            exception, message, file, line = describe(error, path_of(node))
            if hasattr(report.longrepr, "errorstring"):
                exception, message, line = "", report.longrepr.errorstring, report.longrepr.firstlineno + 1
            setattr(report, RAISED, [exception, message, "" if file == path_of(node) else file, line])

    @hook(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Wrapper:
        outcome = yield
        if call.excinfo:
            self.attach_exception(outcome, call, item)

    @hook(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Wrapper:
        self.attach_exception((yield), None, collector)

    def send_start(self, nodeid: str) -> None:
        test = self.id_of(nodeid)
        self.notes.send("start", test, "" if test == nodeid else nodeid, "", "")

    def send_result(self, report: Any, status: str) -> None:
        is_red = status in ("failed", "error")
        raised = report.__dict__.pop(RAISED, None) or ["", reason_of(report), "", 0]
        title = report.head_line + "\n" if is_red and hasattr(report, "context") else ""
        self.notes.send("result", self.id_of(report.nodeid), status, *raised,
                        title + report.longreprtext if is_red else "")
        self.failed_reports += report.failed
        self.red_results += is_red
        if is_red:
            self.red.add(report.nodeid)

    def send_output(self, report: Any) -> None:
        if report.sections and (report.nodeid in self.red or self.notes.keeps_all_output):
            sections = self.sections.setdefault(report.nodeid, {})
            sections.update(dict.fromkeys((title, text) for title, text in report.sections))
            self.notes.send("output", self.id_of(report.nodeid), "".join(
                f" {title} ".center(80, "-") + "\n" + text.rstrip("\n") + "\n" for title, text in sections))

    @hook(tryfirst=True)
    def pytest_collectreport(self, report: Any) -> None:
        if report.passed or not self.notes.writer:
            return
        with self.notes:
            test = self.id_of(report.nodeid)
            if report.skipped and test in self.notes.settled:
                return
            if report.failed and report.nodeid in self.red:  # --doctest-modules collects a file twice
                self.notes.send("resume", test)
            else:
                self.send_start(report.nodeid)
            self.send_result(report, status_of(report))
            self.send_output(report)
            self.notes.send("stop", test, "")

    @hook(tryfirst=True)
    def pytest_runtest_logstart(self, nodeid: str) -> None:
        with self.notes:
            self.notes.renew_timer()
            if self.notes.writer and nodeid not in self.seconds:
                self.seconds[nodeid] = 0.0
                self.send_start(nodeid)

    @hook(tryfirst=True)
    def pytest_runtest_logreport(self, report: Any) -> None:
        if not self.notes.writer:
            return
        with self.notes:
            nodeid = report.nodeid
            if nodeid not in self.seconds:
                self.pytest_runtest_logstart(nodeid)
            is_subtest = hasattr(report, "context")
            self.seconds[nodeid] += 0 if is_subtest else report.duration
            if report.when != "teardown":
                self.retried.discard(nodeid)
            if report.outcome != "passed" or hasattr(report, "wasxfail"):
                self.send_result(report, status_of(report))
            if report.sections:
                self.send_output(report)
            if report.outcome not in ("passed", "skipped", "failed"):  # "rerun", or another plugin's word for it
                self.notes.send("again", self.id_of(nodeid), f"{self.seconds[nodeid]:.6f}")
                self.seconds[nodeid] = 0.0
                self.retried.add(nodeid)
                self.red.discard(nodeid)
                self.sections.pop(nodeid, None)
            elif report.when == "teardown" and nodeid not in self.retried:
                for key, value in report.user_properties:
                    self.notes.send("property", self.id_of(nodeid), text_of(key), text_of(value))
                self.send_stop(nodeid, f"{self.seconds[nodeid]:.6f}")
            elif report.when not in ("setup", "call", "teardown"):  # its worker has crashed
                self.send_stop(nodeid, "")

    @hook(tryfirst=True)
    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        if nodeid in self.seconds and nodeid not in self.retried:
            with self.notes:
                self.send_stop(nodeid, f"{self.seconds[nodeid]:.6f}")

    def send_stop(self, nodeid: str, seconds: str) -> None:
        self.notes.send("stop", self.id_of(nodeid), seconds)
        del self.seconds[nodeid]
        self.sections.pop(nodeid, None)
        self.red.discard(nodeid)

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self.interrupt = excinfo

    @hook(tryfirst=True)
    def pytest_internalerror(self, excinfo: Any) -> None:
        self.interrupt = excinfo

    def pytest_unconfigure(self) -> None:
        """After pytest.exit in pytest_sessionstart, there is no pytest_sessionfinish."""
        if self.notes.writer and self.interrupt:
            with self.notes:
                status = getattr(self.interrupt.value, "returncode", INTERRUPTED)
                self.send_interrupt(status)
                self.notes.end({}, 0, status != OK, True, Real.clock() - self.start)

    def send_interrupt(self, status: int) -> None:
        error = self.interrupt.value
        if self.interrupt.typename == "Exit" and status == OK:
            for nodeid in list(self.seconds):
                self.notes.send("result", self.id_of(nodeid), "skipped", "", f"pytest.exit: {error}", "", 0, "")
                self.send_stop(nodeid, "")
        elif self.interrupt.typename != "Interrupted":  # which is pytest's own way to stop after failures
            self.notes.send_death(error, is_wanted=self.interrupt.typename in ("Exit", "KeyboardInterrupt"))

    def counts(self) -> dict[str, int]:
        """As the closing line gives them."""
        stats = getattr(self.config.pluginmanager.getplugin("terminalreporter"), "stats", {})
        counts = {word: sum(getattr(report, "count_towards_summary", True) for report in reports)
                  for word, reports in stats.items() if word}
        return {word: count for word, count in counts.items() if count}

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: Any) -> Wrapper:
        if not self.notes.writer:
            yield
            return
        before = session.exitstatus
        if before == NO_TESTS and self.notes.is_partial:
            session.exitstatus = OK
        elif before == TESTS_FAILED:
            session.exitstatus = Untouched(before)
        outcome = yield
        is_untouched = isinstance(session.exitstatus, Untouched)
        if is_untouched:
            session.exitstatus = before
        with self.notes:
            status = int(session.exitstatus)
            stopped_early = bool(self.interrupt or session.shouldstop or session.shouldfail)
            if self.interrupt:
                self.send_interrupt(status)
            # pytest-cov, for one, fails a run by counting a further failed test. After a part of the tests that means
            # nothing, and a rerun checks it again.
            are_tests_the_cause = (self.failed_reports >= max(0 if stopped_early else session.testsfailed, 1)
                                   and (is_untouched or status == INTERRUPTED))
            if outcome.excinfo:
                exception, message, _, _ = describe(outcome.excinfo[1], "")
                self.notes.send("failure", f"pytest raised at the end of the run: {exception}: {message}")
            elif status not in (OK, NO_TESTS) and not are_tests_the_cause:
                reason = session.shouldfail or session.shouldstop
                self.notes.send("failure", f"pytest exited with status {status} for a reason that is no test's"
                                + (f": {reason}" if isinstance(reason, str) else ""))
            if self.notes.end(self.counts(), self.red_results, status not in (OK, NO_TESTS), stopped_early,
                              Real.clock() - self.start):
                session.exitstatus = OK
