"""Folds a journal into the records that testglean owes for the log, asking only for what the log can tell.

Every allowance is listed here, and the code cites it by name.

nameless   A test that the log does not print by name beside its verdict need not be a record. It must then count as
           unnamed if there is a closing line; if it is a record after all (say from --durations), it must be right.
           In a verbose unittest run this covers a fixture's bare verdict, before Python 3.11 and under xmlrunner,
           and from 3.11 straight after an expected failure, where unittest forgets to print the name.
surplus    Closing lines count reports, not tests. Where the log does not show whose a report is, it may count as
           unnamed: a skipped subtest, a teardown error with no header, a fixture's skip among dots, the skips that
           3.12.1 leaves out of "Ran N". So does a pytest module that skips itself.
partial    Where only some of a pytest test's reports are printed by name, the status may follow those alone.
headline   A test named only by a traceback header or a stack dump may have any true ending of its id. Its
           path may be absolute where the log names no root folder, and its file may stand for __main__.
dead       unittest sorts failures from errors in its closing list, so a run that died may confuse the two. Before
           3.11 and under xmlrunner it also cannot tell a test's verdict from a subtest's or the next fixture's.
worker     A test whose xdist worker crashed is failed, as xdist says, or an error, as any other crash is.
untold     Tracebacks, exception types, reasons and output are owed only where printed under the test's name; retries
           only in a verbose run. Of several failures in one test, any may give the exception and the message.
blank      pytest -qq prints no header and no closing line: if it names no test either, there may be no run.

Nor are suites generated whose logs could not be read: a run that dies has no counts to expose a forged verdict, so
it prints none; a run dies only where a name, a header or a dump shows it; and a nested runner or a forged result line
is always captured, since among dots, between tests or after the run it looks exactly like an excerpt of another run.
"""
import re
from dataclasses import dataclass, field

from suite import DYING_TEST

PRECEDENCE = ["failed", "error", "xpassed", "xfailed", "skipped", "passed"]
BAD = {"failed", "error"}
# The runner itself dies in its report, so its callbacks no longer say what it printed: pytest before 6 when a fixture
# raises after an early stop, and xmlrunner on Python 3.14 when it lists an unexpected success.
RUNNER_BUGS = r"^    session._setupstate.teardown_all\(\)$|^AttributeError: 'tuple' object has no attribute 'shortDescr"


@dataclass
class Test:
    id: str
    outcomes: list = field(default_factory=list)  # the journal's, for the last attempt
    started: bool = False
    attempts: int = 1
    own_tokens: set = field(default_factory=set)

    required: bool = False
    counted: bool = True  # as unnamed, when it is not a record
    headline: str = ""  # the least of its id that will do, if not all of it
    statuses: set = field(default_factory=set)
    retries: int = None
    tokens: set = field(default_factory=set)
    exceptions: set = field(default_factory=set)
    messages: set = field(default_factory=set)  # the message holds one of these
    output: set = field(default_factory=set)

    @property
    def failures(self):
        return [outcome for outcome in self.outcomes if outcome["status"] in BAD]


@dataclass
class Expectation:
    state: str
    tests: list
    closed: bool  # there is a closing line
    captured: bool  # output is printed under the name of its test
    surplus: int = 0  # how many more than the nameless tests may count as unnamed
    optional: bool = False


def tokens_in(text, kinds="EOS"):
    return set(re.findall(f"[{kinds}][0-9]{{5}}", text))


def squeeze(text):
    return " ".join(text.split())


def status_of(outcomes):
    return min((outcome["status"] for outcome in outcomes), key=PRECEDENCE.index)


def fold(events):
    """One Test per id, in the order met. No generated suite runs a test twice, other than as a rerun."""
    tests = {}
    for event in (event for event in events if "id" in event):
        test = tests.setdefault(event["id"], Test(event["id"]))
        test.own_tokens |= tokens_in(" ".join(event.get(key, "") for key in ("text", "message", "output", "reason")))
        if event["event"] == "start":
            test.started = True
        elif event["status"] == "rerun":
            test.attempts += 1
            test.outcomes = []
        else:
            test.outcomes.append(event)
            test.statuses = {status_of(test.outcomes)}
    return tests


def owe_tracebacks(test, log):
    """For a test whose failures are printed in full under its name."""
    failures = test.failures
    for failure in failures:
        test.tokens |= tokens_in(failure["text"], "E") & tokens_in(log)
        test.output |= tokens_in(failure.get("output", ""), "O") & tokens_in(log)
    if all("exception" in failure and failure["exception"] in failure["text"] for failure in failures):
        test.exceptions = {failure["exception"] for failure in failures}
    leads = [tokens_in(failure.get("message", "").split("\n")[0], "E") & test.tokens for failure in failures]
    if all(leads):
        test.messages = set().union(*leads)


def owe_reason(test, is_printed):
    reasons = [squeeze(outcome.get("reason", "")) for outcome in test.outcomes if outcome["status"] == "skipped"]
    if test.statuses == {"skipped"} and all(map(is_printed, reasons)):
        test.messages = set(reasons)


def owe_death(test, verbose, log):
    test.statuses, test.counted = {"error"}, False
    test.required = verbose or bool(re.search(rf"line \d+ in {DYING_TEST}$", log, re.M))
    test.headline = "" if verbose else DYING_TEST  # headline


def expect_unittest(case, log, marks):
    tests = list(fold(case.events).values())
    descriptions = {event["id"]: event["description"] for event in case.events if "id" in event}
    verbose, closed = marks["begin"]["verbose"], "end" in marks
    terse = case.version < [3, 11] or "xmlrunner" in case.command  # subtests and fixtures get no line of their own
    expected = Expectation("verified" if closed else "incomplete", tests, closed, captured=" -b" in case.command)
    for test in tests:
        description = descriptions[test.id]
        if verbose:
            test.required = description in log  # nameless
            owe_reason(test, lambda reason: reason in log)
        else:
            test.required = closed and bool(test.failures) or f"UNEXPECTED SUCCESS: {description}" in log  # nameless
        if closed:
            owe_tracebacks(test, log)
        elif test.failures:
            test.statuses |= BAD | {outcome["status"] for outcome in test.outcomes if terse}  # dead
        if not (verbose or test.started or test.required):
            test.counted = False
            expected.surplus += 1
        if terse or not verbose:
            skips = sum(outcome["status"] == "skipped" for outcome in test.outcomes)
            expected.surplus += skips - (status_of(test.outcomes) == "skipped") if skips else 0
    if verbose:
        allow_bare_verdicts(expected)
    if not closed:
        owe_death(tests[-1], verbose, log)
    return expected


def allow_bare_verdicts(expected):
    """A verdict printed without a name may seem to belong to the test before it."""
    previous = None
    for test in expected.tests:
        if test.started:
            previous = test
        elif previous and not test.required:
            if not expected.closed:
                previous.statuses |= test.statuses  # dead
                previous.messages = set()
            elif previous.failures and all(outcome["subtest"] for outcome in previous.outcomes):
                test.counted = False  # surplus: it reads as one more subtest, skipped
                expected.surplus += 1


def summary_line(outcome, log):
    """The line of pytest's short summary for this report, if there is one."""
    found = re.search(rf"^{re.escape(outcome['word'])} {re.escape(outcome['id'])}( .*)?$", log, re.M)
    return found[0] if found else ""


def owe_quiet_names(test, log, headers):
    """Settles what a pytest run without -v tells of a test. Returns its surplus."""
    listed = [outcome for outcome in test.outcomes if summary_line(outcome, log)]
    named = listed + (test.failures if headers else [])
    test.required = bool(named)  # nameless
    errors = [failure for failure in test.failures if failure["status"] == "error"]  # --tb=line keeps their headers
    for printed in filter(None, (named, errors if not headers else [])):
        test.statuses.add(status_of(printed))  # partial
    if not listed and "::" in test.id:
        test.headline = test.id.split("::", 1)[1]  # headline
    unclaimed = [outcome for outcome in test.outcomes
                 if outcome not in named and outcome["category"] in PRECEDENCE]
    implied = not named or headers and any(failure["phase"] == "teardown" for failure in test.failures)
    return max(len(unclaimed) - implied, 0)


def expect_pytest(case, log, marks):
    tests = list(fold(case.events).values())
    verbosity = marks.get("end", marks.get("start"))["verbosity"]
    ended, verbose = "end" in marks, verbosity > 0
    headers = ended and marks["begin"]["traceback_style"] not in ("line", "no")
    closed = ended and verbosity > -2
    state = "incomplete" if not ended or "interrupt" in marks else "verified" if closed else "unverified"
    expected = Expectation(state, tests, closed, captured=" -s" not in case.command)
    reasons = [squeeze(event["reason"]) for event in case.events if "reason" in event]
    for test in tests:
        if not test.outcomes:
            owe_death(test, verbose, log)
            continue
        if verbose and test.started:
            test.required, test.retries = True, test.attempts - 1
            owe_reason(test, lambda reason: squeeze(log).count(f"({reason})") >= max(reasons.count(reason), 1))
        else:
            expected.surplus += owe_quiet_names(test, log, headers)
        if headers:
            owe_tracebacks(test, log)
        else:
            test.tokens = tokens_in(" ".join(summary_line(failure, log) for failure in test.failures), "E")  # untold
        if any(failure["phase"] == "???" for failure in test.failures):
            test.statuses |= BAD  # worker
    if "module skipped" in marks:
        expected.surplus += 1 + ("--doctest-modules" in case.command)  # which collects each module twice
    expected.optional = state == "unverified" and not any(test.required for test in tests)  # blank
    return expected


def expect(case):
    log = re.sub(r"\x1b\[[0-9;]*m", "", case.log.decode(errors="replace"))
    marks = {event["event"]: event for event in case.events}
    died = marks.get("start", {}).get("id", "").endswith(DYING_TEST)
    if "begin" not in marks or not ("end" in marks or died):
        raise ValueError("the runner did not run the suite")
    if re.search(RUNNER_BUGS, log, re.M):
        return None
    return {"unittest": expect_unittest, "pytest": expect_pytest}[case.runner](case, log, marks)
