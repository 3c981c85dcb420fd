"""statuses(), grade() and diff(): what the builder of a benchmark calls."""
import copy
import itertools
import json
import os
import pickle
import subprocess
import sys
import zipfile

import testglean
from awkward import KILLED_LOG, stored_run, unittest_log
from support import SAMPLES, FolderCase

STATUSES = ("passed", "failed", "error", "skipped", "xfailed", "xpassed")
GREEN = unittest_log([("m.C.test_a", "passed", ""), ("m.C.test_b", "passed", "")])
RECORD = {"instance_id": "shop-1", "FAIL_TO_PASS": ["test_a (m.C)"], "PASS_TO_PASS": '["m.C.test_b"]'}


class Statuses(FolderCase):
    def test_the_words_are_those_of_the_harness(self):
        found = testglean.statuses(stored_run(tests={status: status for status in STATUSES}), object())
        self.assertEqual(list(found.values()), ["PASSED", "FAILED", "ERROR", "SKIPPED", "XFAIL", "PASSED"])
        self.assertEqual(testglean.statuses(stored_run(runner="unittest", declared_failure=True,
                                                       tests={"a": "xpassed"})), {"t.py::a": "FAILED"})

    def test_a_test_is_listed_once_and_found_by_every_spelling(self):
        found = testglean.statuses(GREEN)
        self.assertEqual(json.loads(json.dumps(found)), {"m.C.test_a": "PASSED", "m.C.test_b": "PASSED"})
        for same in found, found.copy(), copy.deepcopy(found), pickle.loads(pickle.dumps(found)):
            for name in "m.C.test_a", "test_a (m.C)", "test_a (m.C.test_a)":
                self.assertEqual((name in same, same[name], same.get(name)), (True, "PASSED", "PASSED"))
            self.assertEqual(("test_a" in same, same.get("test_a", 1)), (False, 1))
            self.assertRaises(KeyError, same.__getitem__, "test_a")

    def test_they_agree_with_the_grade(self):
        results = [*itertools.product(STATUSES, ["verified"]), ("passed", "mismatch"), ("skipped", "mismatch")]
        record = {"FAIL_TO_PASS": ["t.py::a"]}
        for pair in itertools.product(results, repeat=2):
            log = "".join(stored_run(number, {"a": status}, state=state, env=f"py{number}")
                          for number, (status, state) in enumerate(pair, 1))
            status = testglean.statuses(log).get("t.py::a")
            with self.subTest(pair):
                self.assertEqual(status in ("PASSED", "XFAIL"), testglean.grade(log, record).met)
                self.assertEqual(status in ("PASSED", "XFAIL", "SKIPPED"),
                                 testglean.grade(log, {"PASS_TO_PASS": ["t.py::a"]}).met)

    def test_a_log_that_proves_nothing_has_no_pass(self):
        timed_out = stored_run(tests={"a": "passed"}) + stored_run(
            2, runner="swebench", failure={"name": "failed run", "status": "error"})
        for log in KILLED_LOG, timed_out, "", "Killed":
            self.assertEqual(testglean.statuses(log), {})
        self.assertEqual(testglean.grade(timed_out, {"FAIL_TO_PASS": ["t.py::a"]}).fail_to_pass_share, 0)


class Grade(FolderCase):
    def test_a_log_may_come_in_any_form(self):
        path = self.write("test_output.txt", GREEN)
        for log in GREEN, GREEN.encode("utf-16"), path, str(path), testglean.parse(GREEN), testglean.read(path):
            grade = testglean.grade(log, RECORD)
            self.assertEqual((grade.instance_id, grade.met), ("shop-1", True))

    def test_a_report_is_graded_as_its_log(self):
        for path in sorted(SAMPLES.glob("*.log")):
            report = testglean.read(path)
            record = {"PASS_TO_PASS": ["absent", *(test.id for test in report.tests)]}
            self.assertEqual(testglean.grade(report, record), testglean.grade(path, record))

    def test_an_empty_log_is_not_met(self):
        for log in "", b"", testglean.parse("", allow_empty=True):
            self.assertIs(testglean.grade(log, RECORD).met, False)

    def test_one_record_picks_its_log_among_several(self):
        files = {"shop-1/eval.sh": "pytest\n", "shop-1/out.txt": GREEN, "shop-2/out.txt": KILLED_LOG}
        with zipfile.ZipFile(self.folder / "runs.zip", "w") as archive:
            for name, text in files.items():
                self.write(f"runs/{name}", text)
                archive.writestr(name, text)
        for place in "runs", "runs.zip":
            grades = [testglean.grade(self.folder / place, {**RECORD, "instance_id": f"shop-{n}"}) for n in (1, 2, 3)]
            self.assertEqual([(grade.met, grade.runs) for grade in grades], [(True, 1), (False, 1), (False, 0)])

    def test_each_list_has_its_share(self):
        log = stored_run(tests={"a": "passed", "b": "skipped", "c": "failed", "d": "skipped"})
        grade = testglean.grade(log, {"FAIL_TO_PASS": ["t.py::a", "t.py::b", "absent"],
                                      "PASS_TO_PASS": ["t.py::c", "t.py::d"]})
        self.assertEqual((grade.fail_to_pass_share, grade.pass_to_pass_share), (1 / 3, 0.5))
        [grade] = testglean.grade(log, ["t.py::a", "t.py::c"])
        self.assertEqual((grade.fail_to_pass_share, grade.pass_to_pass_share), (0.5, 1))

    def test_a_wrong_type_is_refused(self):
        class Table:
            columns = ["instance_id", "FAIL_TO_PASS"]

            def __iter__(self):
                return iter(self.columns)

        for expect in Table(), None, 7, b"m.C.test_a", [["m.C.test_a"]], [None]:
            with self.subTest(expect), self.assertRaisesRegex(TypeError, "^expect "):
                testglean.grade(GREEN, expect)
        for log in Table(), None, GREEN.splitlines():
            with self.subTest(log), self.assertRaisesRegex(TypeError, "^a log "):
                testglean.grade(log, RECORD)


class Diff(FolderCase):
    def run_module(self, *arguments):
        environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.run([sys.executable, "-m", *arguments], cwd=self.folder, env=environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout

    def test_the_lists_follow_the_statuses(self):
        before = stored_run(tests={"gone": "passed", "broken": "passed", **{status: status for status in STATUSES}})
        after = stored_run(tests={"new": "passed", "broken": "failed", **dict.fromkeys(STATUSES, "passed")})
        found = testglean.diff(before, after)
        self.assertEqual(found.fail_to_pass, ["t.py::failed", "t.py::error"])
        self.assertEqual(found.pass_to_pass, ["t.py::passed", "t.py::xpassed"])
        self.assertEqual([(change.change, change.name) for change in found.changes],
                         [("newly_failing", "broken"), ("fixed", "failed"), ("fixed", "error"), ("added", "new"),
                          ("vanished", "gone")])
        self.assertEqual((found.verdict, pickle.loads(pickle.dumps(found))), ("failed", found))

    def test_tests_that_a_fixed_import_frees_were_failing(self):
        suite = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
        self.write("test_new.py", "import shop\n" + suite)
        self.write("test_old.py", suite)
        commands = {("pytest", "-v"): ["new", "old"], ("pytest", "-v", "--continue-on-collection-errors"): ["new"],
                    ("pytest", "-q", "--continue-on-collection-errors"): ["new"], ("unittest", "-v"): ["new"]}
        before = {command: self.run_module(*command) for command in commands}
        self.write("conftest.py", "import shop\n")
        before["pytest", "-vv"], commands["pytest", "-vv"] = self.run_module("pytest", "-vv"), ["new", "old"]
        self.write("shop.py", "")
        for command, freed in commands.items():
            after = self.run_module(command[0], "-v")
            found = testglean.diff(before[command], after)
            with self.subTest(command):
                self.assertEqual([name[5:8] for name in found.fail_to_pass], freed)
                record = {"FAIL_TO_PASS": found.fail_to_pass, "PASS_TO_PASS": found.pass_to_pass}
                old = testglean.grade(before[command], record)
                self.assertEqual((old.fail_to_pass_share, old.pass_to_pass_share), (0, 1))
                self.assertTrue(testglean.grade(after, record).met)

    def test_text_is_called_as_standard_input_is(self):
        found = testglean.diff(GREEN, unittest_log([("m.C.test_c", "passed", "")]))
        self.assertEqual({change.source for change in found.changes}, {"-"})
        with self.assertRaisesRegex(testglean.NoRunError, "^testglean: -: "):
            testglean.diff("", GREEN)
        self.assertEqual(testglean.diff("", GREEN, allow_empty=True).fail_to_pass, [])
