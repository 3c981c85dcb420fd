"""The ids format, fed back to the real runners through xargs, runs the failures again and nothing else."""
import os
import subprocess
import sys

from support import FolderCase, testglean

# Each test notes that it ran, so that what was rerun is known without reading a log.
RECORDER = """
def note(name):
    with open("ran.txt", "a", encoding="utf-8") as ran:
        ran.write(name + "\\n")
"""

PYTEST_SUITE = """
import pytest
from recorder import note

@pytest.mark.parametrize("text", {texts!r})
@pytest.mark.parametrize("verdict", ["good", "bad"])
def test_odd(verdict, text):
    note(verdict + " " + text)
    assert verdict == "good"

@pytest.fixture
def broken():
    note("fixture")
    raise OSError("no database")

class TestCart:
    def test_setup(self, broken):
        pass

    def test_fine(self):
        note("good")
"""

UNITTEST_SUITE = """
import unittest
from recorder import note

class Cart(unittest.TestCase):
    def test_good(self):
        note("good")

    def test_bad(self):
        \"""A docstring, which is no id.\"""
        note("bad")
        self.fail()

    def test_größe(self):
        note("subtests")
        for size in range(3):
            with self.subTest(size=size):
                self.assertEqual(size, 0)

class Bank(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        note("class")
        raise OSError("no database")

    def test_never_reached(self):
        pass

if __name__ == "__main__":
    unittest.main()
"""

BROKEN_MODULE_FIXTURE = """
import unittest
from recorder import note

def setUpModule():
    note("module")
    raise OSError("no network")

class Net(unittest.TestCase):
    def test_never_reached(self):
        pass
"""

BROKEN_IMPORT = "from recorder import note\nnote('import')\nimport no_such_module\n"
ODD_TEXTS = ["two words", "it's \"so\"", "a|b", "$(x) `y`", "-k", "é", "a\\b", "x] PASSED [y", "</script>", "*"]


class Rerun(FolderCase):
    def setUp(self):
        super().setUp()
        self.write("recorder.py", RECORDER)

    def execute(self, *command, stdin=""):
        """The console output of a command, and the notes that its tests left."""
        ran = self.write("ran.txt", "")
        environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONUTF8": "1"}
        done = subprocess.run(command, input=stdin.encode(), cwd=self.folder, env=environment, timeout=300,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return done.stdout, sorted(ran.read_text(encoding="utf-8").splitlines())

    def assert_reruns(self, first, runner, expected, is_excused=True):
        log, _ = self.execute(sys.executable, *first)
        ids = testglean("-f", "ids", "-0", "--status", "failed,error", stdin=log).stdout
        known = self.write("known.txt", testglean("-f", "ids", "--status", "failed,error", stdin=log).stdout)
        self.assertEqual(testglean("--check", "--known", known, stdin=log).returncode, 0 if is_excused else 1)
        output, ran = self.execute("xargs", "-0r", sys.executable, "-m", runner, stdin=ids)
        self.assertEqual(ran, sorted(expected), output.decode())

    def test_pytest_with_odd_ids(self):
        self.write("odd tests/test_odd.py", PYTEST_SUITE.format(texts=ODD_TEXTS))
        for flags in [["-v"], ["-q"], ["-v", "--color=yes", "--tb=short"]]:
            with self.subTest(flags):
                self.assert_reruns(["-m", "pytest", *flags], "pytest", ["fixture", *(f"bad {t}" for t in ODD_TEXTS)])

    def test_pytest_in_a_folder_named_like_an_option(self):
        self.write("-x/test_a.py", "from recorder import note\ndef test_a():\n    note('bad')\n    assert 0\n")
        self.assert_reruns(["-m", "pytest", "-v"], "pytest", ["bad"])

    def test_pytest_collection_error(self):
        self.write("test_broken.py", BROKEN_IMPORT)
        self.write("test_fine.py", "from recorder import note\nnote('collected')\ndef test_a():\n    pass\n")
        # test_fine.py never ran, so knowing the error does not excuse the run.
        self.assert_reruns(["-m", "pytest", "-v"], "pytest", ["import"], is_excused=False)

    def test_nothing_runs_after_a_green_run(self):
        self.write("test_fine.py", "from recorder import note\ndef test_a():\n    note('good')\n")
        self.assert_reruns(["-m", "pytest", "-v"], "pytest", [])

    def test_unittest_with_fixtures_and_a_failed_import(self):
        self.write("shop/__init__.py", "")
        self.write("shop/test_cart.py", UNITTEST_SUITE)
        self.write("shop/test_net.py", BROKEN_MODULE_FIXTURE)
        self.write("shop/test_broken.py", BROKEN_IMPORT)
        for flags in [["-v"], []]:
            with self.subTest(flags):
                self.assert_reruns(["-m", "unittest", *flags], "unittest",
                                   ["bad", "subtests", "class", "module", "import"])

    def test_unittest_run_as_a_script(self):
        self.write("test_cart.py", UNITTEST_SUITE)
        self.assert_reruns(["test_cart.py", "-v"], "unittest", ["bad", "subtests", "class"])
