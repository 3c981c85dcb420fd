"""The one verdict: its rules, and that every command and format agrees with it."""
import csv
import io
import json
import os
import re
import xml.etree.ElementTree as ET

from awkward import rows, stored_run
from support import ROOT, SAMPLES, FolderCase, read_log, testglean

STATUS = {"passed": 0, "failed": 1, "empty": 1, "unknown": 4}
FORMATS = "junit", "csv", "jsonl", "summary", "markdown", "html", "ctrf", "github", "brief"
CRASH = {"name": "failed run", "status": "error", "message": "Segmentation fault"}


def run(number=1, **keys):
    """As stored_run, with a closing line that agrees with the tests."""
    return stored_run(number, **{"declared_failure": "failed" in keys.get("tests", {}).values(), **keys})


def dots(number, passes, file=None, **keys):
    return run(number, unnamed=passes, unnamed_groups=[{"file": file, "status": "passed", "count": passes}], **keys)


def empty_log(source):
    failure = {"name": "failed log", "status": "error", "exception": "ImportError", "message": "no imp", "line": 3}
    return json.dumps({"type": "empty_log", "format": 1, "source": source, "failure": failure}) + "\n"


GREEN, RED = run(tests={"a": "passed", "b": "passed"}), run(tests={"a": "passed", "b": "failed"})
# Facts that a log's lines give, and the verdict that each must have.
FACTS = {
    "later pass": (RED + run(2, tests={"b": "passed"}), "failed"),
    "retry": (RED + run(2, retry=True, tests={"b": "passed"}), "passed"),
    "retry fails": (RED + run(2, retry=True, tests={"b": "failed"}), "failed"),
    "retry skips": (RED + run(2, retry=True, tests={"b": "skipped"}), "failed"),
    "retry of another test": (RED + run(2, retry=True, tests={"a": "passed"}), "failed"),
    "retry in another env": (RED + run(2, retry=True, env="py", tests={"b": "passed"}), "failed"),
    "retry of the second of two packages":
        (RED + run(2, tests={"b": "failed"}) + run(3, retry=True, tests={"b": "passed"}), "failed"),
    "retry of a package that passed": (RED + run(2, tests={"b": "passed"}) + run(3, retry=True, tests={"b": "passed"}),
                                       "failed"),
    "retry in dots": (RED + dots(2, 1, retry=True), "passed"),
    "retry of all in dots": (RED + dots(2, 2, retry=True), "passed"),
    "retry in dots beside a skipped module":
        (RED + run(2, retry=True, unnamed=2, unnamed_groups=[{"file": "t.py", "status": "passed", "count": 1},
                                                             {"file": None, "status": "skipped", "count": 1}]),
         "passed"),
    "dots of other tests": (RED + dots(2, 5, retry=True), "failed"),
    "dots of another file": (RED + dots(2, 1, "u.py", retry=True), "failed"),
    "retry of a crash":
        (run(state="incomplete", tests={"b": "error"}) + run(2, retry=True, tests={"b": "passed"}), "passed"),
    "retry after a threshold":
        (run(failure=CRASH, tests={"b": "failed"}) + run(2, retry=True, tests={"b": "passed"}), "failed"),
    "ignored": (run(ignored=True, failure=CRASH, tests={"a": "passed", "b": "failed"}), "passed"),
    "doubt": (run(doubt="the log was cut", tests={"a": "passed"}), "unknown"),
    "doubt and a failure": (run(doubt="the log was cut", tests={"b": "failed"}), "failed"),
    "no counts and no doubt": (run(state="unverified", doubt=None, tests={"a": "passed"}), "passed"),
    "no counts, stored by 0.2": (run(state="unverified", tests={"a": "passed"}), "unknown"),
    "mismatch": (run(state="mismatch", tests={"a": "passed"}), "passed"),
    "crash after the end": (run(failure=CRASH, tests={"a": "passed"}), "failed"),
    "log without a run": (GREEN + empty_log("2.log"), "unknown"),
    "unexpected success": (run(runner="unittest", declared={"tests": 1}, declared_failure=True, tests={"a": "xpassed"}),
                           "failed"),
    "the same in Python 2.7": (run(runner="unittest", declared={"tests": 1}, tests={"a": "xpassed"}), "passed"),
    "no test": (run(), "empty"),
}


def verdict_of(path, *options):
    order = ["empty", "passed", "unknown", "failed"]
    return max((row["verdict"] for row in rows("--by", "log", *options, path)), key=order.index)


class Agreement(FolderCase):
    def assert_all_agree(self, path, verdict):
        out = {name: self.folder / f"out.{name}" for name in FORMATS}
        done = testglean("--check", "--allow-empty", *(f"--output={name}:{file}" for name, file in out.items()), path)
        self.assertEqual(done.returncode, 0 if verdict == "empty" else STATUS[verdict])
        text = {name: file.read_text() for name, file in out.items()}
        failed, name = verdict == "failed", verdict.title()

        self.assertEqual(any(element.tag in ("failure", "error") for element in ET.fromstring(text["junit"]).iter()),
                         failed, "junit")
        ctrf = json.loads(text["ctrf"])["results"]
        self.assertEqual((ctrf["extra"]["verdict"], ctrf["summary"]["failed"] > 0), (verdict, failed), "ctrf")
        table = testglean("-f", "csv", "--columns", "red", path).stdout
        self.assertEqual(["true"] in csv.reader(io.StringIO(table)), failed, "csv")
        records = [json.loads(line) for line in text["jsonl"].split("\n") if line]
        self.assertEqual(any(record.get("verdict") == "failed" for record in records), failed, "jsonl")
        for form, headline in ("summary", "^"), ("brief", "^"), ("markdown", "^## (?:. )?"), ("github", "testglean::"):
            self.assertEqual(re.findall(f"(?m){headline}(Passed|Failed|Unknown|Empty): ", text[form])[-1], name, form)
        self.assertEqual(bool(re.search("(?m)^::error", text["github"])), failed, "github")
        self.assertIn(f'"verdict":"{name}"', text["html"])

        for form in "jsonl", "junit":
            again = testglean("--check", "--allow-empty", "-f", "summary", out[form])
            self.assertEqual(again.returncode, done.returncode, f"stored as {form}")
        nothing_known = testglean("--check", "--allow-empty", "--known", self.write("known", "other\n"), path)
        self.assertEqual(nothing_known.returncode, done.returncode, "--known")
        selected = testglean("-f", "summary", "--match", "^$", "--slowest", "1", path).stdout
        self.assertRegex(selected, f"(?m)^{name}: ", "a selection")

        baseline = self.write("baseline.log", run(tests={"other": "passed"}))
        self.assertEqual(testglean("diff", "--allow-empty", baseline, path).returncode, done.returncode, "diff")
        history = testglean("history", "-f", "html", baseline, path).stdout
        columns = json.loads(re.search(r'(?s)id="data">(.*?)</script>', history)[1])["columns"]
        self.assertEqual(any(column["failures"] or column.get("ending") in ("died", "failed") for column in columns),
                         failed, "history")
        red = [record["id"] for record in records if record.get("red") and record["id"].isprintable()]
        if red:
            listed = self.write("list", json.dumps({"FAIL_TO_PASS": red[:1]}))
            self.assertEqual(testglean("--check", "--expect", listed, path).returncode, 1, "--expect")

    def test_each_fact_gives_its_verdict_everywhere(self):
        for name, (stored, verdict) in FACTS.items():
            with self.subTest(name):
                path = self.write("facts.jsonl", stored)
                self.assertEqual(verdict_of(path), verdict)
                self.assert_all_agree(path, verdict)

    def test_every_case_has_one_verdict(self):
        logs = [*sorted((ROOT / "test/cases").glob("*/*.log")), *sorted(SAMPLES.glob("*.log"))]
        seen = set()
        for log in logs:
            with self.subTest(str(log.relative_to(ROOT))):
                seen.add(verdict := verdict_of(log))
                self.assert_all_agree(log, verdict)
        self.assertEqual(seen, set(STATUS))


class Retries(FolderCase):
    def test_each_failure_becomes_an_attempt_of_the_pass_in_order(self):
        log = "".join(run(number, retry=True, tests={"b": status}).replace('"line": 1,', f'"line": {number},')
                      for number, status in enumerate(("failed", "error", "passed"), 1))
        runs, tests = read_log(log)
        self.assertEqual([(one["retried"], one["records"], one["state"]) for one in runs],
                         [(1, 0, "verified"), (1, 0, "verified"), (0, 1, "verified")])
        self.assertEqual([[attempt["status"] for attempt in test["retries"]] for test in tests], [["failed", "error"]])
        self.assertEqual(testglean(stdin=log).stdout.count("<flakyFailure"), 2)
        self.assertEqual(testglean("-f", "ids", "--status", "flaky", stdin=log).stdout, "t.py::b\n")

    def test_a_stored_report_is_not_joined_twice(self):
        stored = testglean("-f", "jsonl", stdin=FACTS["retry of the second of two packages"][0]).stdout
        self.assertEqual(testglean("-f", "jsonl", stdin=stored).stdout, stored)

    def test_a_dot_that_answers_a_failure_gets_its_name(self):
        self.assertIn("Passed: 2 passed (1 flaky)", testglean("-f", "summary", stdin=FACTS["retry in dots"][0]).stdout)

    def test_a_fixture_passes_when_its_tests_do(self):
        def suite(number, classname, name, status):
            return run(number, runner="unittest", retry=number > 1, tests={name: status}).replace(
                '"classname": "t"', f'"classname": "{classname}"')
        for classname, status in ("m.C", 0), ("m.D", 1):
            log = suite(1, "m.C", "setUpClass", "error") + suite(2, classname, "test_a", "passed")
            self.assertEqual(testglean("--check", stdin=log).returncode, status)


class Words(FolderCase):
    def test_the_headline_gives_the_reason_first(self):
        for fact, headline in (("crash after the end", "Failed: Segmentation fault; 1 passed"),
                               ("doubt", "Unknown: the log was cut; 1 passed"),
                               ("ignored", "Passed: 1 ignored failure, 1 passed"),
                               ("unexpected success", "Failed: an unexpected success counts as a failure; 1 xpassed"),
                               ("log without a run", "Unknown: 2.log: the log holds no test run, and ends in failure")):
            for name in "summary", "markdown", "brief", "github":
                self.assertIn(headline, testglean("-f", name, stdin=FACTS[fact][0]).stdout)

    def test_a_log_that_ends_in_failure_has_its_cause(self):
        log = GREEN + empty_log("2.log") + empty_log("3.log")
        self.assertEqual([(row["verdict"], row["cause"]) for row in rows("--by", "log", stdin=log)],
                         [("passed", None), ("unknown", "ImportError: no imp"), ("unknown", "ImportError: no imp")])
        self.assertEqual([(row["cause"], row["sources"]) for row in rows("--by", "cause", stdin=log)],
                         [("ImportError: no imp", ["2.log", "3.log"])])

    def test_a_skip_in_another_env_is_no_pass(self):
        log = "".join(run(number, env=status[:4], tests={"a": status})
                      for number, status in enumerate(("failed", "skipped", "passed"), 1))
        self.assertIn("fails in fail, not in pass; skipped in skip", testglean("-f", "summary", stdin=log).stdout)


class Defaults(FolderCase):
    def test_junit_counts_what_the_runner_did(self):
        log = dots(1, 199, tests={"a": "failed", "b": "failed"})
        self.assertEqual([testglean(*options, stdin=log).stdout.count("<testcase ")
                          for options in ([], ["--no-fill-unnamed"])], [201, 2])

    def test_placeholders_count_towards_the_limit_on_tests(self):
        for log in "=== 10000001 passed in 1.00s ===\n", dots(1, 2 ** 63 - 1) + dots(2, 2 ** 63 - 1) + dots(3, 5):
            done = testglean("-f", "summary", stdin=log)
            self.assertEqual((done.returncode, "10 million" in done.stderr), (2, True))
            self.assertEqual(testglean("-f", "summary", "--no-fill-unnamed", stdin=log).returncode, 0)

    def test_the_parts_of_a_split_report_share_the_unnamed_tests(self):
        for options in [], ["--no-fill-unnamed"]:
            log = dots(1, 5, tests=dict.fromkeys("abcd", "passed"))
            testglean("--split", 3, *options, "-o", self.folder / "part.xml", stdin=log)
            self.assertIn("Passed: 9 passed", testglean("-f", "summary", *self.folder.glob("part-*")).stdout)

    def test_ci_commands_are_escaped_without_changing_the_text(self):
        text = "##teamcity[buildStatus] ###vso[task.complete] ##[error]x\n  ::error::y"
        log = run(note=text, state="mismatch", failure={**CRASH, "details": text})
        for name in FORMATS:
            done = testglean("-f", name, stdin=log)
            self.assertNotRegex(done.stdout + done.stderr, r"(?m)##\w*\[|^ *::error::y", name)
        self.assertEqual(ET.fromstring(testglean(stdin=log).stdout).find(".//error").text, text)
        self.assertEqual(read_log(log)[0][0]["failure"]["details"], text)

    def test_annotations_are_relative_to_the_workspace(self):
        top = self.folder.resolve()
        for path in "pkg/t.py", "top.py", "logs/ci.log":
            self.write(path, "")
        for file, rootdir, here, wanted in (("t.py", "pkg", "", "pkg/t.py"), ("t.py", None, "pkg", "pkg/t.py"),
                                            ("pkg/t.py", "pkg", "", "pkg/t.py"), ("t.py", "", "pkg", "pkg/t.py"),
                                            ("top.py", "", "logs", "top.py"), ("../top.py", "pkg", "pkg", "top.py"),
                                            ("gone\\t.py", "pkg", "", "pkg/gone/t.py"), ("t.py", "/app", "", "t.py"),
                                            (f"{top}/pkg/t.py", None, "", "pkg/t.py"), ("/t.py", None, "", "/t.py")):
            log = run(directory=None if rootdir is None else str(top / rootdir), failure={**CRASH, "file": file})
            done = testglean("-f", "github", stdin=log, cwd=top / here,
                             env={**os.environ, "GITHUB_WORKSPACE": str(top)})
            self.assertEqual(re.search("file=(.*?),", done.stdout)[1], wanted, (file, rootdir, here))

    def test_nodes_junit_is_not_pytests(self):
        report = ('<testsuites><testsuite name="cart" time="0.1" disabled="0" errors="0" tests="1" failures="0" '
                  'skipped="0" hostname="ci"><testcase name="adds" classname="test"/></testsuite></testsuites>')
        self.assertEqual(read_log(report)[1][0]["id"], "test.adds")


class Properties(FolderCase):
    def test_they_are_stored_and_the_options_win(self):
        for name in "jsonl", "junit":
            stored = testglean("-f", name, "-p", "commit=c0ffee", "-p", "os=<b>", stdin=GREEN).stdout
            self.assertEqual(read_log(stored, "-p", "os=mac")[0][0]["properties"], {"commit": "c0ffee", "os": "mac"})
            self.assertIn("\ncommit: <code>c0ffee</code>, os: <code>&#60;b&#62;</code>\n",
                          testglean("-f", "markdown", stdin=stored).stdout)

    def test_those_of_a_test_survive_both_kinds_of_junit(self):
        recorded = {"ticket": "K-17", "owner": "a=b"}
        log = GREEN.replace('"name": "a"', f'"name": "a", "properties": {json.dumps(recorded)}')
        for family in "xunit1", "xunit2":
            _, tests = read_log(testglean("--junit-family", family, stdin=log).stdout, "--capture", "all")
            self.assertEqual([(test["properties"], test["output"]) for test in tests], [(recorded, None), (None, None)])
