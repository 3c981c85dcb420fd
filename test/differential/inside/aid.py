"""Imported by the generated suites and the recorders. Like all of this folder, it runs on Python 2.7 too."""
import json
import os
import resource
import signal
import sys
import unittest

NESTED_PYTEST = """\
============================= test session starts ==============================
collected 2 items

test_inner.py::test_good PASSED                                          [ 50%]
test_inner.py::test_bad FAILED                                           [100%]

=================================== FAILURES ===================================
___________________________________ test_bad ___________________________________
test_inner.py:5: in test_bad
    assert 0
E   assert 0
=========================== short test summary info ============================
FAILED test_inner.py::test_bad - assert 0
========================= 1 failed, 1 passed in 0.01s ==========================
"""


class Refused(Exception):
    """Tracebacks print this one with its module."""


def record(event, **fields):
    """Append to the journal at once, so that the event survives a crash."""
    with open(os.environ["JOURNAL"], "a") as journal:
        journal.write(json.dumps(dict(fields, event=event)) + "\n")


def token(kind, number):
    """Made at run time, so that the source lines quoted in a traceback never hold one."""
    return "%s%05d" % (kind, number)


def throw(error):
    raise error


def nested_unittest():
    class Inner(unittest.TestCase):
        def test_good(self):
            pass

        def test_bad(self):
            self.fail("inner")

    unittest.TextTestRunner(sys.stderr, verbosity=2).run(unittest.TestLoader().loadTestsFromTestCase(Inner))


def nested_pytest():
    sys.stdout.write(NESTED_PYTEST)


def die(name):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.kill(os.getpid(), getattr(signal, name))
