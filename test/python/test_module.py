"""The Python module, over the command that is on PATH."""
import dataclasses
import gzip
import json
import os
import pickle
import subprocess
import sys
from unittest import mock
from xml.etree import ElementTree

import support
import testglean
from support import SAMPLES, FolderCase

LOGS = sorted(SAMPLES.glob("*.log"))
RULE = "-" * 70
GREEN = f"test_é (m.T.test_é) ... ok\n\n{RULE}\nRan 1 test in 0.001s\n\nOK\n"
DEAD_BETWEEN_TESTS = "=== test session starts ===\ncollected 2 items\n\ntest_a.py::test_a PASSED [ 50%]\n"
UNITTEST_XPASS = (f"test_a (m.T.test_a) ... unexpected success\n\n{RULE}\nRan 1 test in 0.001s\n\n"
                  "FAILED (unexpected successes=1)\n")
PYTEST_XPASS = "=== test session starts ===\ntest_a.py::test_a XPASS [100%]\n=== 1 xpassed in 0.01s ===\n"
MISSED_THRESHOLD = json.dumps({
    "type": "run", "format": 1, "source": "ci.log", "run": 1, "runner": "pytest", "state": "verified", "env": "py312",
    "unnamed": 2, "unnamed_groups": [{"file": "test_a.py", "status": "passed", "count": 2}], "note": "coverage is 10%",
    "failure": {"name": "coverage", "status": "error", "message": "coverage is 10%", "line": 9}}) + "\n"


def every_log():
    return [*(log.read_bytes() for log in LOGS), DEAD_BETWEEN_TESTS, UNITTEST_XPASS, PYTEST_XPASS, MISSED_THRESHOLD]


def as_record(value):
    record = json.loads(json.dumps(dataclasses.asdict(value)))
    record.pop("tests", None)
    return record


class Records(FolderCase):
    def test_the_attributes_are_the_json_lines_keys(self):
        for number, log in enumerate(every_log()):
            with self.subTest(number):
                runs, tests = support.read_log(log)
                report = testglean.parse(log)
                self.assertEqual([as_record(run) for run in report.runs], runs)
                self.assertEqual([as_record(test) for test in report.tests], tests)

    def test_each_run_has_its_own_tests(self):
        report = testglean.parse(GREEN + PYTEST_XPASS)
        self.assertEqual([[test.id for test in run.tests] for run in report.runs],
                         [["m.T.test_é"], ["test_a.py::test_a"]])

    def test_failed_is_what_junit_shows_as_red(self):
        for number, log in enumerate(every_log()):
            with self.subTest(number):
                done = support.testglean("--check", stdin=log)
                red = [(case.get("classname"), case.get("name"))
                       for case in ElementTree.fromstring(done.stdout).iter("testcase")
                       if {child.tag for child in case} & {"failure", "error"}]
                report = testglean.parse(log)
                self.assertEqual([(test.classname, test.name) for test in report.failed], red)
                self.assertEqual(report.verdict, "failed" if done.returncode else "passed")

    def test_a_run_that_died_between_tests_has_failed(self):
        report = testglean.parse(DEAD_BETWEEN_TESTS)
        self.assertEqual([test.status for test in report.tests], ["passed"])
        self.assertEqual([(test.id, test.message) for test in report.failed],
                         [("testglean.incomplete run", report.runs[0].note)])
        [warning] = report.warnings
        self.assertRegex(warning, r"^testglean: -:\d+: warning: ")

    def test_results_and_errors_can_be_pickled(self):
        for report in (testglean.read(SAMPLES / "pytest.log"), testglean.parse(MISSED_THRESHOLD)):
            copy = pickle.loads(pickle.dumps(report))
            self.assertEqual(copy, report)
            self.assertEqual(hash(copy), hash(report))
        with self.assertRaises(testglean.Error) as caught:
            testglean.read(self.folder / "missing.log")
        copy = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((type(copy), str(copy), copy.partial),
                         (testglean.Error, str(caught.exception), caught.exception.partial))


class Inputs(FolderCase):
    def test_text_and_bytes_give_the_same(self):
        expected = testglean.parse(GREEN)
        self.assertEqual((expected.verdict, expected.failed, expected.warnings), ("passed", (), ()))
        for log in (GREEN.encode(), GREEN.encode("utf-16"), "\ufeff" + GREEN.replace("\n", "\r\n"), GREEN + "\udc80\n",
                    bytearray(GREEN.encode()), gzip.compress(GREEN.encode())):
            with self.subTest(log):
                self.assertEqual(testglean.parse(log), expected)

    def test_a_line_separator_in_a_message_ends_no_record(self):
        log = GREEN.replace("ok", "skipped 'a\u2028b\x85c'").replace("OK", "OK (skipped=1)")
        self.assertEqual([test.status for test in testglean.parse(log).tests], ["skipped"])

    def test_a_path_is_never_an_option_or_a_subcommand(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        for name in ("-", "--version", "diff", "a b\udcff.log"):
            with self.subTest(ascii(name)):
                self.write(name, GREEN)
                self.assertEqual(len(testglean.read(name).tests), 1)

    def test_options_reach_the_command(self):
        report = testglean.read(SAMPLES / "pytest.log", status="error", match="Warehouse", max_output=4096)
        self.assertEqual([test.id for test in report.tests], ["tests/test_loans.py::Warehouse::test_orders"])
        with self.assertRaisesRegex(TypeError, "'output'"):
            testglean.parse(GREEN, output="report.xml")


class Grading(FolderCase):
    PASSES, FAILS = "tests/check_search.py::test_remote_index", "tests/test_loans.py::Fees::test_cap"

    def test_against_ids(self):
        [grade] = testglean.grade(SAMPLES / "pytest.log", [self.PASSES])
        self.assertEqual((grade.met, grade.missing, grade.not_passed, grade.verdict), (True, (), (), "failed"))
        [grade] = testglean.grade(SAMPLES / "pytest.log", iter([self.PASSES, self.FAILS, "# no comment"]))
        self.assertEqual((grade.met, grade.missing, grade.not_passed), (False, ("# no comment",), (self.FAILS,)))
        self.assertEqual(pickle.loads(pickle.dumps(grade)), grade)

    def test_against_records_in_memory_or_in_a_file(self):
        for name in ("shop-1", "shop-2", "other"):
            self.write(f"logs/{name}.log", (SAMPLES / "pytest.log").read_bytes())
        self.write("logs/shop-3.log", "the patch did not apply\n")
        instances = [{"instance_id": f"shop-{n}", "FAIL_TO_PASS": [self.FAILS if n == 2 else self.PASSES],
                      "PASS_TO_PASS": "[]"} for n in range(1, 5)]
        file = self.write("instances.jsonl", "".join(json.dumps(instance) + "\n" for instance in instances))
        grades = testglean.grade(self.folder / "logs", instances)
        self.assertEqual({grade.instance_id: grade.met for grade in grades},
                         {None: None, "shop-1": True, "shop-2": False, "shop-3": False, "shop-4": False})
        self.assertEqual(testglean.grade(self.folder / "logs", file), grades)
        printed = support.testglean("--expect", file, "--by=log", "-fjsonl", self.folder / "logs").stdout
        self.assertEqual([as_record(grade) for grade in grades], [json.loads(row) for row in printed.splitlines()])

    def test_against_one_row_of_a_data_set(self):
        log = self.write("shop-1.log", (SAMPLES / "pytest.log").read_bytes())
        grade = testglean.grade(log, {"instance_id": "shop-1", "FAIL_TO_PASS": {self.PASSES}, "patch": object()})
        self.assertIs(grade.met, True)

    def test_a_log_without_a_run_is_not_met(self):
        [grade] = testglean.grade(self.write("ci.log", "nothing ran\n"), [self.PASSES])
        self.assertEqual((grade.met, grade.verdict), (False, "empty"))

    def test_an_empty_list_or_a_missing_log_is_an_error(self):
        with self.assertRaisesRegex(testglean.Error, "names no test"):
            testglean.grade(SAMPLES / "pytest.log", [])
        with self.assertRaisesRegex(testglean.Error, "missing.log: error: ") as caught:
            testglean.grade(self.folder / "missing.log", [self.PASSES])
        self.assertEqual([(grade.met, grade.verdict) for grade in caught.exception.partial], [(False, "unreadable")])


class Errors(FolderCase):
    def test_the_message_is_the_commands(self):
        missing = self.folder / "missing.log"
        for call, arguments in ((lambda: testglean.read(missing), [missing]),
                                (lambda: testglean.parse(GREEN, status="green"), ["--status=green"])):
            with self.subTest(arguments), self.assertRaises(testglean.Error) as caught:
                call()
            self.assertEqual(str(caught.exception), support.testglean(*arguments).stderr.splitlines()[0])

    def test_a_log_without_a_run_is_an_error_unless_allowed(self):
        with self.assertRaisesRegex(testglean.NoRunError, "no test run found"):
            testglean.parse("make: Nothing to be done\n")
        report = testglean.parse("", allow_empty=True)
        self.assertEqual((report.runs, report.verdict), ((), "empty"))

    def test_one_unreadable_log_loses_no_other(self):
        self.write("a.log.gz", gzip.compress(GREEN.encode())[:20])
        self.write("b.log", DEAD_BETWEEN_TESTS)
        with self.assertRaisesRegex(testglean.Error, r"^testglean: .*a\.log\.gz.*error: [^\n]*$") as caught:
            testglean.read(self.folder)
        self.assertEqual(caught.exception.partial.verdict, "unreadable")
        self.assertIn("test_a.py::test_a", [test.id for test in caught.exception.partial.tests])

    def test_a_command_that_is_missing_or_killed(self):
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            with self.assertRaisesRegex(testglean.Error, "nor on PATH"):
                testglean.parse(GREEN)
            self.write("testglean", "#!/bin/sh\nkill -9 $$\n").chmod(0o755)
            with self.assertRaisesRegex(testglean.Error, "ended with signal 9"):
                testglean.parse(GREEN)


class Manual(FolderCase):
    def test_each_example_prints_what_the_page_shows(self):
        self.write("ci.log", (SAMPLES / "pytest.log").read_bytes())
        for name in ("before", "after"):
            self.write(f"{name}.log", (SAMPLES / f"change/{name}/pytest.log").read_bytes())
        page = self.write("page", (support.ROOT / "man/testglean-python.3").read_text().replace("\\&", ""))
        done = subprocess.run([sys.executable, "-m", "doctest", "-v", "-o", "ELLIPSIS", page], cwd=self.folder,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertGreater(done.stdout.count("Trying:"), 5)
