"""JSON Lines and JUnit XML as inputs."""
import gzip
import json
import re
from pathlib import Path

from change import AFTER, BEFORE, NIGHTLY, SuiteCase, stored_run, verbose_log
from support import FolderCase, read_log, records, testglean

STORED = Path(__file__).with_name("stored") / "format-1.jsonl"
LOGS = sorted([*BEFORE.glob("*.log"), *AFTER.glob("*.log"), *NIGHTLY.glob("*.log")])


def jsonl(*arguments, **options):
    return testglean("-f", "jsonl", *arguments, **options)


def pick(items, *keys):
    return [tuple(item[key] for key in keys) for item in items]


def outcomes(path):
    return sorted(pick(records(jsonl(path).stdout)[1], "id", "classname", "name", "status", "exception"), key=str)


class JsonLines(FolderCase):
    def setUp(self):
        super().setUp()
        self.report = jsonl(AFTER / "unittest-3.13.log").stdout

    def assert_holds(self, found, stored):
        """Keys may have been added since, and a cause is worked out anew."""
        if isinstance(stored, dict):
            for key, value in stored.items():
                if key != "cause":
                    self.assert_holds(found[key], value)
        elif isinstance(stored, list):
            self.assertEqual(len(found), len(stored))
            for pair in zip(found, stored):
                self.assert_holds(*pair)
        else:
            self.assertEqual(found, stored)

    def test_format_1_opens_for_ever(self):
        paths = sorted(STORED.parent.glob("*.jsonl"))
        self.assertGreaterEqual(len(paths), 4)
        for path in paths:
            with self.subTest(path.name):
                done = jsonl(path)
                self.assertEqual(done.returncode, 0)
                self.assert_holds(list(records(done.stdout)), list(records(path.read_text("utf-8"))))

    def test_rows_about_logs_and_causes_are_passed_over(self):
        for row in [{"type": "log", "source": "a.log", "verdict": "failed", "runs": 1},
                    {"type": "cause", "cause": "KeyError", "tests": 1, "sources": ["a.log"]}]:
            rows = (json.dumps(row) + "\n") * 500
            self.assertEqual(jsonl(stdin=rows + self.report + rows).stdout, self.report)

    def test_converting_again_gives_the_same_bytes(self):
        for options in [], ["--capture", "all"], ["--status", "failed"], ["--slowest", "1"]:
            with self.subTest(options):
                first = jsonl(*options, *LOGS, BEFORE / "pytest.xml", AFTER / "xmlrunner.xml").stdout
                self.assertEqual(jsonl(stdin=first).stdout, first)

    def test_every_format_is_as_from_the_logs(self):
        report = jsonl(*LOGS).stdout
        for name in "junit", "csv", "summary", "ids", "markdown", "html", "ctrf", "github":
            with self.subTest(name):
                self.assertEqual(testglean("-f", name, stdin=report).stdout, testglean("-f", name, *LOGS).stdout)

    def test_files_may_be_joined_and_edited(self):
        respelled = "".join(json.dumps({**json.loads(line), "later": [{}]}, indent=0).replace("\n", " ") + "\r\n"
                            for line in self.report.splitlines())
        joined = f'Nightly results\n\n{self.report}\ufeff{respelled}{{"type":"coverage"}}\n{self.report.rstrip()}'
        done = jsonl(stdin=joined)
        self.assertEqual((done.returncode, done.stderr, done.stdout), (0, "", self.report * 3))

    def test_keys_may_come_in_any_order(self):
        backwards = "".join(json.dumps(dict(reversed(json.loads(line).items()))) + "\n"
                            for line in self.report.splitlines())
        self.assertEqual(jsonl(stdin=backwards).stdout, self.report)

    def test_known_by_content_even_compressed(self):
        self.assertEqual(jsonl(self.write("build.log.gz", gzip.compress(self.report.encode()))).stdout, self.report)

    def test_declared_failure_follows_from_the_counts_when_absent(self):
        run = {"type": "run", "format": 1, "source": "a", "run": 1, "runner": "unittest", "state": "verified"}
        for declared, status in ({"tests": 2, "skipped": 1}, 0), ({"tests": 2, "errors": 1}, 1):
            line = json.dumps({**run, "declared": declared, "unnamed": 2})
            self.assertEqual(testglean("--check", stdin=line).returncode, status)

    def test_capture_none_drops_stored_output(self):
        self.assertEqual({test["output"] for test in records(jsonl("--capture", "none", STORED).stdout)[1]}, {None})

    def test_a_newer_format_is_an_error_that_keeps_what_came_before(self):
        done = jsonl(stdin=self.report + self.report.replace('"format":1', '"format":2'))
        self.assertEqual((done.returncode, done.stdout[:len(self.report)]), (2, self.report))
        self.assertRegex(done.stderr, r":11: .*format 2 needs a newer testglean")

    def test_a_cut_record_is_an_error_and_its_run_is_not_verified(self):
        done = jsonl(stdin=self.report[:-20])
        runs, tests = records(done.stdout)
        self.assertEqual((done.returncode, runs[0]["state"], len(tests)), (2, "mismatch", 8))
        self.assertRegex(done.stderr, r":10: .*malformed report")

    def test_a_selection_stays_red_and_verified(self):
        done = testglean("--check", stdin=jsonl("--status", "passed", AFTER / "unittest-3.13.log").stdout)
        self.assertEqual((done.returncode, done.stderr), (1, ""))

    def test_a_file_cut_between_records_is_a_mismatch(self):
        lines = jsonl(AFTER / "pytest.log").stdout.splitlines(True)
        self.assertEqual(pick(read_log("".join(lines[:-1]))[0], "state", "note"),
                         [("mismatch", "the report has lost some of the run's tests")])

    def test_tests_without_their_run_are_unverified(self):
        report = jsonl(AFTER / "pytest.log").stdout.replace('"env":null', '"env":"py311"')
        runs, tests = read_log("".join(line for line in report.splitlines(True) if '"status":"failed"' in line))
        self.assertEqual((pick(runs, "state", "runner", "env"), len(tests)), ([("unverified", "pytest", "py311")], 2))

    def test_an_endless_record_is_refused(self):
        done = jsonl(stdin=self.report + '{"type":"test","details":"' + "x" * (33 << 20))
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, r":11: .*too long.*--max-output")

    def test_a_log_that_starts_with_json_or_holds_a_report_is_a_log(self):
        for opening in '{"type":"run","job":7}\n', "$ cat a.xml\n" + (AFTER / "pytest.xml").read_text() + "\n":
            self.assertEqual(pick(read_log(opening + verbose_log(test_a="ok"))[1], "id"), [("m.C.test_a",)])


class NativeJunit(SuiteCase):
    def test_recorded_reports_agree_with_their_logs(self):
        for report, log in (AFTER / "pytest.xml", "pytest.log"), (AFTER / "xmlrunner.xml", "unittest-3.13.log"):
            with self.subTest(report.name):
                self.assertEqual(outcomes(report), outcomes(AFTER / log))
                done = testglean("--strict", report)
                self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_pytest_with_every_kind_of_outcome(self):
        self.module("test_broken", "import absent")
        self.module("test_a", """
            import pytest
            @pytest.fixture
            def leaky():
                yield
                raise OSError("leak")
            @pytest.fixture
            def broken(leaky): raise KeyError("k")
            def test_fails(leaky): print("hello"); assert 1 == 2
            def test_passes(leaky): pass
            def test_skips(leaky): pytest.skip("why")
            def test_setup(broken): pass
            class TestOuter:
                class TestInner:
                    @pytest.mark.xfail(reason="bug")
                    @pytest.mark.parametrize("p", ["a.b::c"])
                    def test_x(self, p): assert 0
            """)
        for family in "xunit1", "xunit2":
            with self.subTest(family):
                self.record("log", "pytest", "--continue-on-collection-errors", "--junitxml=a.xml",
                            "-o", f"junit_family={family}", "-o", "junit_logging=all", "-o", "junit_suite_name=mine")
                runs, tests = records(jsonl(self.folder / "a.xml").stdout)
                self.assertEqual(pick(runs, "runner", "name", "state"), [("pytest", "mine", "verified")])
                self.assertEqual(pick(tests, "id", "status", "exception", "message"), [
                    ("tests/test_broken.py", "error", "ModuleNotFoundError", "No module named 'absent'"),
                    ("tests/test_a.py::test_fails", "failed", "AssertionError", "assert 1 == 2"),
                    ("tests/test_a.py::test_passes", "error", "OSError", "leak"),
                    ("tests/test_a.py::test_skips", "error", "OSError", "leak"),
                    ("tests/test_a.py::test_setup", "error", "KeyError", "'k'"),
                    ("tests/test_a.py::TestOuter::TestInner::test_x[a.b::c]", "xfailed", None, "bug")])
                self.assertRegex(tests[1]["details"], r"(?s)assert 1 == 2.*OSError: leak")
                self.assertIn("hello", tests[1]["output"])
                self.assertIsNone(tests[2]["output"])
                self.assertEqual(tests[1]["file_line"], 9 if family == "xunit1" else None)

    def test_interrupted_pytest_is_incomplete(self):
        self.module("test_a", "def test_a(): pass\ndef test_b(): raise KeyboardInterrupt")
        self.record("log", "pytest", "--junitxml=a.xml")
        runs, tests = records(jsonl(self.folder / "a.xml").stdout)
        self.assertEqual((runs[0]["state"], pick(tests, "name")), ("incomplete", [("test_a",)]))

    def test_xmlrunner_with_subtests_cleanups_and_fixtures(self):
        self.module("test_a", """
            import unittest
            class A(unittest.TestCase):
                def test_cleanup(self):
                    self.addCleanup(lambda: 1 / 0)
                    self.fail("no\\nsecond line")
                @unittest.expectedFailure
                def test_lucky(self): pass
                def test_parts(self):
                    with self.subTest("first"): raise KeyError
                    with self.subTest(n=2): self.fail("two")
            class B(unittest.TestCase):
                @classmethod
                def setUpClass(cls): raise OSError("down")
                def test_never(self): pass
            """)
        self.record("log", "xmlrunner", "--output-file", "a.xml", "tests.test_a")
        runs, tests = records(jsonl(self.folder / "a.xml").stdout)
        self.assertEqual(pick(runs, "name", "state")[0], ("tests.test_a.A", "verified"))
        self.assertCountEqual(pick(tests, "id", "status", "message"), [
            ("tests.test_a.A.test_cleanup", "failed", "no"), ("tests.test_a.A.test_lucky", "xpassed", None),
            ("tests.test_a.A.test_parts", "failed", "two"), ("tests.test_a.B.setUpClass", "error", "down")])

    def test_counters_that_disagree_are_a_mismatch(self):
        report = re.sub(r'<testcase [^>]*name="test_empty"[^>]*/>', "", (AFTER / "pytest.xml").read_text())
        done = testglean("--strict", stdin=report)
        self.assertEqual(done.returncode, 4)
        self.assertIn("declares 9 tests (found 8)", done.stderr)

    def test_reports_and_logs_merge(self):
        merged = testglean(BEFORE / "pytest.xml", AFTER / "xmlrunner.xml", STORED, AFTER / "pytest.log").stdout
        runs, tests = read_log(merged)
        self.assertEqual((len(runs), len(tests)), (8, 33))

    def test_malformed_xml_is_one_error_with_its_line(self):
        cases = "".join(f'<testcase classname="m" name="t{n}"/>\n' for n in range(100))
        for ending in "<testcase name=x/></testsuite>", "<testcase name='&#27;'/></testsuite>", "<testc":
            with self.subTest(ending):
                done = jsonl("-q", stdin=f'\n<testsuite tests="101">\n{cases}{ending}')
                runs, tests = records(done.stdout)
                self.assertEqual((done.returncode, runs[0]["state"], tests[0]["line"]), (2, "mismatch", 3))
                self.assertRegex(done.stderr, r"\Atestglean: [^\n]*:103: [^\n]*malformed JUnit XML[^\n]*\n\Z")

    def test_the_declared_encoding_is_honoured(self):
        report = '<?xml version="1.0" encoding="{}"?><testsuite tests="1"><testcase name="{}"/></testsuite>'
        for declared, saved, name in [("ISO-8859-1", "latin-1", "café"), ("windows-1252", "cp1252", "5 €"),
                                      ("Shift_JIS", "shift_jis", "試験"), ("UTF-16", "utf-16", "café"),
                                      ("UTF-16", "utf-8", "café"), ("ISO-8859-1", "utf-8-sig", "café")]:
            with self.subTest(declared=declared, saved=saved):
                self.assertEqual(pick(read_log(report.format(declared, name).encode(saved))[1], "name"), [(name,)])

    def test_a_doctype_is_refused(self):
        private = self.write("private", "kept to itself")
        done = testglean(stdin=f'<?xml version="1.0"?>\n<!DOCTYPE testsuite [<!ENTITY e SYSTEM "{private}">]>\n'
                               '<testsuite><testcase name="t"><failure>&e;</failure></testcase></testsuite>')
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, r":2: .*DOCTYPE")
        self.assertNotIn("kept to itself", done.stdout)

    def test_long_text_is_cut_or_refused(self):
        report = '<testsuite tests="1"><testcase name="t">{}</testcase></testsuite>'
        self.assertIn("[... cut ...]", read_log(report.format(f"<error>{'x' * 9_000_000}</error>"))[1][0]["details"])
        for markup in "<error>{}</error>", '<error message="{}"/>', '<error message="&amp;{}"/>', "<![CDATA[{}]]>":
            with self.subTest(markup):
                done = testglean(stdin=report.format(markup.format("x" * 11_000_000)))
                self.assertEqual(done.returncode, 2)
                self.assertIn("10 MB", done.stderr)

    def test_any_sign_of_failure_makes_a_report_red(self):
        case = '<testcase classname="a" name="b"/>'
        suite = f'<testsuite tests="1">{case}</testsuite>'
        for report in [f'<testsuites failures="1">{suite}</testsuites>', '<testsuites tests="1" errors="1"/>',
                       f'<testsuites>{suite}<error message="boom"/></testsuites>',
                       f'<testsuite failures="1">{suite}</testsuite>',
                       f'<testsuite tests="1">{case}<failure/></testsuite>',
                       f'<testsuite tests="1" errors="1.0">{case}</testsuite>',
                       '<testsuite tests="1"><testcase name="b" status="FAILED"/></testsuite>',
                       '<testsuite tests="1"><testcase name="b" result="error"><skipped/></testcase></testsuite>',
                       testglean(stdin=verbose_log(test_a="ok")).stdout.replace('errors="0" s', 'errors="1" s')]:
            with self.subTest(report):
                done = testglean("--check", stdin=report)
                self.assertEqual((done.returncode, len(re.findall("<error |<failure ", done.stdout))), (1, 1))

    def test_outer_counters_add_no_failure_of_their_own(self):
        suite = '<testsuite tests="1" errors="1"><testcase name="b"><error/></testcase></testsuite>'
        for outer in "testsuites", "testsuite":
            runs, _ = read_log(f'<{outer} tests="1" failures="1">{suite}</{outer}>')
            self.assertEqual(pick(runs, "state"), [("verified",)])

    def test_counters_that_cannot_be_confirmed_are_not_verified(self):
        for report in ['<testsuites tests="2"><testsuite tests="1"><testcase name="b"/></testsuite></testsuites>',
                       '<testsuite tests="1" failures="one"><testcase name="b"/></testsuite>']:
            self.assertEqual(testglean("--check", "--strict", stdin=report).returncode, 4)

    def test_an_error_in_the_suite_itself_keeps_its_reason(self):
        (run,), _ = read_log('<testsuite tests="0" errors="1"><error type="OSError" message="boom">at</error>'
                             "</testsuite>")
        self.assertEqual((run["state"], pick([run["failure"]], "exception", "message", "details")),
                         ("verified", [("OSError", "boom", "at")]))

    def test_pytest_9_counts_passing_subtests(self):
        report = ('<testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="{}" skipped="0" '
                  'tests="4" hostname="ci"><testcase classname="test_a" name="test_b"/></testsuite></testsuites>')
        self.assertEqual([read_log(report.format(failures))[0][0]["state"] for failures in (0, 1)],
                         ["verified", "mismatch"])


class OurJunit(FolderCase):
    def test_runs_and_tests_come_back(self):
        for log in LOGS:
            for options in [], ["--fill-unnamed", "-p", "state=verified", "--junit-family", "xunit1"]:
                with self.subTest(log=log, options=options):
                    runs, tests = records(jsonl(log).stdout)
                    new_runs, new_tests = read_log(testglean(*options, log).stdout)
                    keys = "runner", "name", "state", "unnamed", "declared_failure", "note"
                    self.assertEqual(pick(new_runs, *keys), pick(runs, *keys))
                    keys = "classname", "name", "status", "exception", "message"
                    self.assertEqual(pick(new_tests, *keys), pick(tests, *keys))
                    self.assertEqual([len(t["retries"]) for t in new_tests], [len(t["retries"]) for t in tests])

    def test_envs_runners_failures_and_unnamed_tests_come_back(self):
        failure = {"name": "coverage", "status": "error", "exception": "Low", "message": "70%", "details": "a.py 70%"}
        groups = [{"file": None, "status": "passed", "count": 2}, {"file": None, "status": "skipped", "count": 1}]
        in_files = [{**group, "file": "a (2).py"} for group in groups]
        for options, unnamed in ([], groups), (["--fill-unnamed", "--prefix", "{env}", "-p", "env=mine"], in_files):
            report = (stored_run(verbose_log(test_a="FAIL"), source="a.log", env="py3", runner="trial", name="shop",
                                 note="too low", failure=failure, unnamed=3, unnamed_groups=unnamed)
                      + stored_run(verbose_log(test_a="ok"), source="b.log", runner="stestr"))
            runs, _ = read_log(report)
            new_runs, new_tests = read_log(testglean(*options, stdin=report).stdout)
            keys = "source", "run", "env", "runner", "name", "state", "note", "failure", "unnamed_groups"
            self.assertEqual((pick(new_runs, *keys), len(new_tests)), (pick(runs, *keys), 2))

    def test_the_error_that_stands_for_a_run_is_no_test(self):
        report = testglean("--status", "passed", AFTER / "pytest.log").stdout
        self.assertIn('classname="testglean"', report)
        runs, tests = read_log(report)
        self.assertEqual((runs[0]["declared_failure"], {test["status"] for test in tests}), (True, {"passed"}))
        self.assertEqual(testglean(stdin=report).stdout.count('classname="testglean"'), 1)

    def test_a_repeated_test_gets_its_name_back(self):
        report = testglean(stdin=verbose_log(test_a="ok", test_b="ok").replace("test_b", "test_a")).stdout
        self.assertIn("test_a (2)", report)
        self.assertEqual(pick(read_log(report)[1], "name"), [("test_a",), ("test_a",)])
