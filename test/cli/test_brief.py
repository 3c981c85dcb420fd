"""What brief and deselect make of real failures."""
import os
import subprocess
import sys

from awkward import stored_run, unittest_log
from support import SAMPLES, FolderCase, testglean

SHOP = """\
import json
def parse(text):
    return json.loads(text)
def load(text):
    return parse(text)
def price(name):
    try:
        return {}[name]
    except KeyError as error:
        raise LookupError(str(error)) from error
def check():
    try:
        1 / 0
    except ZeroDivisionError as error:
        first = error
    raise ExceptionGroup("bad order", [first, ExceptionGroup("inner", [OSError(n) for n in range(6)])])
def configure():
    try:
        load("[")
    except ValueError:
        raise OSError("bad settings")
"""
TESTS = """\
import sys, unittest
import shop
class T(unittest.TestCase):
    def load(self):
        shop.load("{")
    def test_frames(self):
        self.load()
    def test_chain(self):
        shop.price("tea")
    def test_group(self):
        shop.check()
    def test_stderr(self):
        print(*range(9), sep="\\n", file=sys.stderr)
        print("not this")
        self.fail("no")
    def test_chain_from_a_library(self):
        shop.configure()
"""
EXPECTED = ["""
    shop.load("{")
    called from test_shop.py, line 7: self.load()
    through shop.py, line 5: return parse(text)
    through shop.py, line 3: return json.loads(text)
    raised in /""", """
    shop.price("tea")
    raised in shop.py, line 10: raise LookupError(str(error)) from error
    first exception: KeyError: 'tea'
      raised in shop.py, line 8: return {}[name]
""", """
    in the group: ZeroDivisionError: division by zero
      raised in shop.py, line 13: 1 / 0
    in the group: OSError: 0
    in the group: OSError: 1
    in the group: OSError: 2
    in the group: OSError: 3
    (2 more exceptions)
""", """
    self.fail("no")
    stderr: 6
    stderr: 7
    stderr: 8
""", """ (char 1)
      through shop.py, line 3: return json.loads(text)
      raised in /"""]


class RunnerCase(FolderCase):
    def run_module(self, *arguments):
        return subprocess.run([sys.executable, "-m", *arguments], cwd=self.folder, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})


class Brief(RunnerCase):
    def test_it_has_what_fixing_needs_in_every_style_of_traceback(self):
        self.write("shop.py", SHOP)
        self.write("test_shop.py", TESTS)
        for command in ("unittest -b", *(f"pytest --tb={style}" for style in ("auto", "long", "short", "native"))):
            report = testglean("-f", "brief", stdin=self.run_module(*command.split()).stdout).stdout
            for expected in EXPECTED:
                with self.subTest(command, expected=expected):
                    self.assertIn(expected, report.replace(f"{self.folder.resolve()}/", ""))

    def test_a_cause_names_three_tests_and_counts_the_rest(self):
        log = unittest_log([(f"m.C.test_{n}", "error", "no disk" if n < 500 else "no net") for n in range(503)])
        report = testglean("-f", "brief", stdin=log).stdout
        self.assertEqual((report.count("no disk"), report.count("no net")), (3, 3))
        self.assertEqual([line for line in report.splitlines() if "more" in line], ["    (497 more with this cause)"])


class Deselect(RunnerCase):
    def test_pytest_passes_without_what_it_lists(self):
        self.write("test_broken.py", "import absent\n")
        self.write("test_a.py", "import pytest\nclass TestA:\n    @pytest.mark.parametrize('x', ['a - b', 'ok'])\n"
                   "    def test_x(self, x): assert x == 'ok'\n")
        log = self.run_module("pytest", "--continue-on-collection-errors", "-v").stdout
        arguments = testglean("-f", "deselect", "--status", "failed,error", stdin=log + log).stdout.splitlines()
        self.assertCountEqual(arguments, ["--ignore=test_broken.py", "--deselect=test_a.py::TestA::test_x[a - b]"])
        done = self.run_module("pytest", *arguments)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertIn("1 passed, 1 deselected", done.stdout)

    def test_another_runners_tests_get_a_warning(self):
        done = testglean("-f", "deselect", SAMPLES / "unittest.log")
        self.assertEqual(done.stdout, "")
        self.assertIn("left out 9 tests that pytest did not run", done.stderr)

    def test_a_test_that_pytest_would_leave_out_too_is_named(self):
        log = stored_run(tests={"test_a": "failed", "test_ab": "passed", "test_b": "passed"})
        self.assertIn("1 more test, such as t.py::test_ab;",
                      testglean("-f", "deselect", "--status=failed", stdin=log).stderr)
        self.assertEqual(testglean("-f", "deselect", "--match=_b|_ab", stdin=log).stderr, "")
