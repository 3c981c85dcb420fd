"""Importing this journals the callbacks of the first text result made. Later ones belong to nested runners."""
import re
import sys
import traceback
import unittest

from aid import record

plain_init = unittest.TextTestResult.__init__


def identify(test):
    """A subtest goes by its test, and a fixture's "setUpClass (module.Class)" is turned round."""
    owner = getattr(test, "test_case", test)
    return {"id": re.sub(r"^(\w+) \((.*)\)$", r"\2.\1", owner.id()), "description": str(owner)}


def listen(result):
    def outcome(test, status, **fields):
        record("outcome", status=status, subtest=hasattr(test, "test_case"), **dict(identify(test), **fields))

    def failure(test, status, error):
        outcome(test, status, exception=error[0].__name__, message=str(error[1]),
                text="".join(traceback.format_exception(*error)),
                output=sys.stdout.getvalue() + sys.stderr.getvalue() if result.buffer else "")

    def subtest(test, part, error):
        if error:
            failure(part, "failed" if issubclass(error[0], test.failureException) else "error", error)

    def before(name, listener):
        method = getattr(result, name, None)

        def both(*arguments):
            listener(*arguments)
            return method(*arguments)

        if method:
            setattr(result, name, both)

    before("startTest", lambda test: record("start", **identify(test)))
    before("addSuccess", lambda test: outcome(test, "passed"))
    before("addFailure", lambda test, error: failure(test, "failed", error))
    before("addError", lambda test, error: failure(test, "error", error))
    before("addSkip", lambda test, reason: outcome(test, "skipped", reason=reason))
    before("addExpectedFailure", lambda test, error: outcome(test, "xfailed"))
    before("addUnexpectedSuccess", lambda test: outcome(test, "xpassed"))
    before("addSubTest", subtest)
    before("printErrors", lambda: record("end"))


def listening_init(result, *arguments, **options):
    unittest.TextTestResult.__init__ = plain_init
    plain_init(result, *arguments, **options)
    listen(result)
    record("begin", verbose=result.showAll)


unittest.TextTestResult.__init__ = listening_init
