"""JUnit as dashboards need it, and as pytest itself writes it."""
import subprocess
import sys
import xml.etree.ElementTree as ET

from change import stored_run, verbose_log
from support import SAMPLES, FolderCase, testglean

SUITE = """
import pytest

@pytest.fixture
def broken():
    raise OSError("no database")

@pytest.mark.parametrize("text", ["a.b", "x::y", "[", "café", "a/b.py"])
def test_odd(text):
    assert text != "a.b"

class TestOuter:
    class TestInner:
        def test_setup(self, broken):
            pass

    @pytest.mark.skip(reason="later")
    def test_skip(self):
        pass

@pytest.mark.parametrize("passes", [True, False])
@pytest.mark.xfail
def test_xfail(passes):
    assert passes

@pytest.mark.xfail(strict=True)
def test_strict():
    pass
"""


def junit(*arguments, stdin=""):
    return ET.fromstring(testglean(*arguments, stdin=stdin).stdout)


def outcomes(root):
    return [(case.get("classname"), case.get("name"),
             [(child.tag, child.get("type") if child.tag == "skipped" else None) for child in case
              if child.tag != "system-out"]) for case in root.iter("testcase")]


class Junit(FolderCase):
    def test_names_and_outcomes_are_pytests_own(self):
        self.write("tests/unit/test_odd.py", SUITE)
        self.write("tests/test_missing.py", "import not_installed")
        log = subprocess.run([sys.executable, "-m", "pytest", "-v", "--continue-on-collection-errors",
                              "--junitxml=native.xml"], cwd=self.folder, capture_output=True).stdout
        # The one departure that shows here: a collection error's classname is not left empty.
        native = [(classname or name, name, children)
                  for classname, name, children in outcomes(ET.parse(self.folder / "native.xml"))]
        self.assertEqual(len(native), 11)
        self.assertEqual(outcomes(junit(stdin=log)), native)

    def test_an_unexpected_success_is_judged_as_its_runner_does(self):
        logs = "test_a (m.T) ... unexpected success\n", "a.py::test_a XPASS\n"
        self.assertEqual([outcomes(junit(stdin=log))[0][2] for log in logs], [[("failure", None)], []])

    def test_no_text_is_too_long_for_a_reader(self):
        log = "a.py::test_a " + ("x" * 999 + "\n") * 11_000 + "FAILED\n"
        output = junit("--max-output", "20M", stdin="=== test session starts ===\n" + log).findtext(".//system-out")
        self.assertIn("[... cut ...]", output)
        self.assertLess(len(output), 10_000_000 // 4)

    def test_retries(self):
        log = "a.py::test_a RERUN\na.py::test_a PASSED\na.py::test_b RERUN\na.py::test_b RERUN\na.py::test_b FAILED\n"
        tags = [[child.tag for child in case] for case in junit(stdin="a.py::test_0 PASSED\n" + log).iter("testcase")]
        self.assertEqual(tags, [[], ["flakyFailure"], ["failure", "rerunFailure", "rerunFailure"]])

    def test_names_properties_and_family(self):
        log = SAMPLES / "pytest.log"
        root = junit(log, log, "--suite-name", "nightly", "--prefix", "py312", "-p", "os=a=<b>",
                     "--junit-family=xunit1")
        self.assertEqual([suite.get("name") for suite in root], ["nightly", "nightly (2)"])
        properties = {item.get("name"): item.get("value") for item in root[1].iter("property")}
        self.assertEqual((properties["os"], properties["state"], properties["unnamed"]), ("a=<b>", "verified", "0"))
        case = root[1].find("testcase[@name='test_cap']")
        self.assertEqual((case.get("classname"), case.get("file"), case.get("line")),
                         ("py312.tests.test_loans.Fees", "tests/test_loans.py", "17"))

    def test_names_are_unique_and_short(self):
        names = ["test_a", "test_a", "test_a (2)", "test_" + "<" * 900 + "1", "test_" + "<" * 900 + "2"]
        done = testglean(stdin="".join(f"{name} (m.T.{name}) ... ok\n" for name in names))
        written = [case.get("name") for case in ET.fromstring(done.stdout).iter("testcase")]
        self.assertEqual((written[:2], len(set(written))), (["test_a", "test_a (2)"], 5))
        self.assertLess(max(map(len, done.stdout.splitlines())), 1050)

    def test_a_cut_classname_is_whole_again_for_a_shorter_name(self):
        owner = "m." + "T" * 500
        log = "".join(f"{name} ({owner}) ... ok\n" for name in ("test_a", "test_" + "b" * 600, "test_c"))
        self.assertEqual([classname == owner for classname, _, _ in outcomes(junit(stdin=log))], [True, False, True])

    def test_markup_is_escaped_wherever_it_stands_in_a_name(self):
        names = [f"t[{'x' * before}{mark}{'y' * after}]"
                 for mark in '<>&"é' for before in range(34) for after in (0, 7, 20)]
        log = "=== test session starts ===\n" + "".join(f"a.py::{name} PASSED\n" for name in names)
        self.assertEqual([name for _, name, _ in outcomes(junit(stdin=log))][:len(names)], names)

    def test_placeholders_make_the_totals_right(self):
        for name, totals in (("pytest-dots", ["18", "4", "2", "4"]), ("unittest-dots", ["9", "2", "2", "2"])):
            suite = junit(SAMPLES / f"{name}.log", "--fill-unnamed")[0]
            self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors", "skipped")], totals)

    def test_never_greener_than_the_run(self):
        for log in ("=== test session starts ===\n", "F [100%]\n1 failed in 0.1s\n"):
            self.assertEqual([(classname, tags)
                              for classname, _, tags in outcomes(junit("--no-fill-unnamed", stdin=log))],
                             [("testglean", [("error", None)])])

    def test_placeholders_have_the_status_and_file_of_their_dots(self):
        groups = [{"file": "a.py", "status": "passed", "count": 2}, {"file": "b.py", "status": "skipped", "count": 1}]
        run = stored_run(verbose_log(test_a="ok"), unnamed=3, unnamed_groups=groups)
        root = junit("--fill-unnamed", "--junit-family=xunit1", stdin=run)
        self.assertEqual([(case.get("name"), case.get("file"), len(case)) for case in root.iter("testcase")][1:],
                         [("placeholder for an unnamed test in a.py", "a.py", 0),
                          ("placeholder for an unnamed test in a.py (2)", "a.py", 0),
                          ("placeholder for an unnamed test in b.py", "b.py", 1)])
        testglean("--fill-unnamed", "--split", 2, "-o", self.folder / "part.xml", stdin=run)
        self.assertEqual([case for n in (1, 2) for case in outcomes(ET.parse(self.folder / f"part-{n}.xml"))],
                         outcomes(root))

    def test_the_env_is_in_names_and_properties(self):
        log = verbose_log(test_a="ok")
        runs = stored_run(log, env="py311") + stored_run(log, run=2)
        self.assertEqual([(suite.get("name"), suite.find(".//property[@name='env'][@value='py311']") is not None)
                          for suite in junit(stdin=runs)], [("py311: unittest", True), ("unittest", False)])
        for pattern, names in [("{env}", ["py311", ""]), ("ci-{env}", ["ci-py311", "ci"]),
                               ("{env}.a.{env}.b", ["py311.a.py311.b", "a.b"])]:
            root = junit("--suite-name", pattern, "--prefix", pattern, stdin=runs)
            self.assertEqual([suite.get("name") for suite in root], [name or "unittest" for name in names])
            self.assertEqual([classname for classname, _, _ in outcomes(root)],
                             [f"{name}.m.C".lstrip(".") for name in names])

    def test_the_failure_of_a_run_stands_beside_red_tests(self):
        failure = {"name": "coverage", "status": "error", "exception": "Low", "message": "70%", "details": "a.py 70%"}
        root = junit("--prefix", "linux", stdin=stored_run(verbose_log(test_a="FAIL"), failure=failure))
        self.assertEqual(outcomes(root), [("linux.m.C", "test_a", [("failure", None)]),
                                          ("linux.testglean", "coverage", [("error", None)])])
        error = root.find(".//error")
        self.assertEqual((error.attrib, error.text), ({"type": "Low", "message": "70%"}, "a.py 70%"))

    def test_the_file_is_the_tests_own_when_a_fixture_fails_elsewhere(self):
        self.write("conftest.py", "import pytest\n@pytest.fixture\ndef broken():\n    raise OSError")
        self.write("base.py", "import unittest\nclass Base(unittest.TestCase):\n    def setUp(self): raise OSError")
        self.write("test_a.py", "import base\ndef test_a(broken): pass\ndef test_b(): assert 0\n"
                                "class T(base.Base):\n    def test_c(self): pass")
        for runner, places in [("pytest", [("test_a.py", None), ("test_a.py", "3"), ("test_a.py", None)]),
                               ("unittest", [(None, None)])]:
            log = subprocess.run([sys.executable, "-m", runner, "-v"], cwd=self.folder, stdout=subprocess.PIPE,
                                 stderr=subprocess.STDOUT).stdout
            self.assertEqual([(case.get("file"), case.get("line"))
                              for case in junit("--junit-family=xunit1", stdin=log).iter("testcase")], places)

    def test_split_files_hold_every_case_once(self):
        logs = [SAMPLES / "pytest.log", SAMPLES / "unittest.log"]
        testglean(*logs, "--split", 10, "-o", self.folder / "part.xml")
        parts = [ET.parse(self.folder / f"part-{n}.xml").getroot() for n in (1, 2, 3)]
        self.assertEqual(len(list(self.folder.iterdir())), 3)
        self.assertEqual([(part.get("tests"), len(outcomes(part))) for part in parts],
                         [("10", 10), ("10", 10), ("8", 8)])
        self.assertEqual([case for part in parts for case in outcomes(part)], outcomes(junit(*logs)))
