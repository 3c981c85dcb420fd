"""A pytest plugin that journals every report. Under xdist the controller writes, and the workers only annotate."""
import pytest

from aid import record


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call):
    report = (yield).get_result()
    if call.excinfo:
        report.raised = {"exception": call.excinfo.typename, "message": str(call.excinfo.value)}


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Recorder(config))


def status_of(report):
    if report.failed:
        return "error" if report.when in ("setup", "teardown") else "failed"
    if hasattr(report, "wasxfail"):
        return "xpassed" if report.passed else "xfailed"
    return report.outcome


class Recorder(object):
    def __init__(self, config):
        self.config = config

    def verbosity(self):
        """Asked each time, since live logging raises it once the tests begin."""
        return self.config.pluginmanager.get_plugin("terminalreporter").verbosity

    def pytest_sessionstart(self):
        record("begin", traceback_style=self.config.option.tbstyle)

    def pytest_collectreport(self, report):
        if report.failed:
            record("outcome", id=report.nodeid, status="error", phase="collect", word="ERROR", category="error",
                   text=report.longreprtext)
        elif report.skipped:
            record("module skipped")

    def pytest_runtest_logstart(self, nodeid):
        record("start", id=nodeid, verbosity=self.verbosity())

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report):
        if report.passed and report.when != "call":
            return
        category, _, word = self.config.hook.pytest_report_teststatus(report=report, config=self.config)
        fields = dict(getattr(report, "raised", {}))
        if report.skipped and isinstance(report.longrepr, (tuple, list)):
            fields["reason"] = report.longrepr[2].replace("Skipped: ", "", 1)
        record("outcome", id=report.nodeid, status=status_of(report), phase=report.when, category=category,
               word=word[0] if isinstance(word, tuple) else word, text=report.longreprtext,
               output="".join(content for _, content in report.sections), **fields)

    def pytest_keyboard_interrupt(self, excinfo):
        # pytest stops after a collection error by raising a subclass.
        if excinfo.type is KeyboardInterrupt:
            record("interrupt")

    def pytest_sessionfinish(self):
        record("end", verbosity=self.verbosity())
