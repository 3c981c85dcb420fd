"""Real consumers read the reports, and must arrive at the totals of the JSON Lines report."""
import json
import os
import subprocess
from collections import Counter

import jsonschema
import junitparser
from awkward import KILLED_LOG, markup_log
from inputs import PYTORCH_LOG, SHARED, XDIST_LOG, all_logs, tool
from support import FolderCase, records, testglean


def placeholders(run, named):
    """In these logs every failure is named, so the closing counts leave only skips and passes."""
    words = ["skipped", "SKIP", "xfailed", "expected failures"]
    declared_skips = sum((run["declared"] or {}).get(word, 0) for word in words)
    skips = min(run["unnamed"], declared_skips - totals(named)["skipped"])
    return [("testglean.unnamed", f"{run['run']}.{number}", "skipped" if number < skips else "passed")
            for number in range(run["unnamed"])]


def expected_outcomes(log):
    """(classname, name, outcome) of every testcase that a dashboard should see."""
    runs, tests = records(testglean("-f", "jsonl", log).stdout)
    cases = []
    for run in runs:
        outcomes = {"xfailed": "skipped", "xpassed": "passed" if run["runner"] == "pytest" else "failed"}
        own = [(test["classname"], test["name"], outcomes.get(test["status"], test["status"]))
               for test in tests if test["run"] == run["run"]]
        is_red = any(outcome in ("failed", "error") for _, _, outcome in own)
        if run["failure"] or (not is_red and (run["state"] == "incomplete" or run["declared_failure"])):
            own.append(("testglean", f"run {run['run']}", "error"))
        cases += own + placeholders(run, own)
    return cases


def totals(cases):
    return Counter(outcome for *_, outcome in cases)


def outcome_of(case):
    names = {junitparser.Failure: "failed", junitparser.Error: "error", junitparser.Skipped: "skipped"}
    [outcome] = [names[type(result)] for result in case.result] or ["passed"]
    return outcome


class Dashboards(FolderCase):
    def logs(self):
        return [*all_logs(), self.write("markup.log", markup_log()), self.write("killed.log", KILLED_LOG)]

    def convert(self, log, name, *arguments):
        path = self.write(name, "")
        self.assertEqual(testglean("-o", path, *arguments, log).returncode, 0)
        return path

    def test_the_corpus_logs_hold_what_their_runners_declared(self):
        self.assertEqual(len(expected_outcomes(PYTORCH_LOG)), 18389)
        # Its closing line has 544 skips and 8 expected failures.
        self.assertEqual(totals(expected_outcomes(XDIST_LOG)),
                         {"failed": 26, "passed": 1062, "skipped": 544 + 8, "error": 10})

    def test_xmllint_accepts_junit_by_the_schema(self):
        for log in self.logs():
            for arguments in [[], ["--no-fill-unnamed", "--capture", "all", "-p", "os=linux"]]:
                with self.subTest(log=log.name, arguments=arguments):
                    done = subprocess.run([tool("xmllint"), "--noout", "--schema", SHARED / "schemas/junit-10.xsd",
                                           self.convert(log, "junit.xml", *arguments)], capture_output=True)
                    self.assertEqual(done.returncode, 0, done.stderr[:2000])

    def test_junitparser_counts_the_same(self):
        for log in self.logs():
            with self.subTest(log.name):
                expected = totals(expected_outcomes(log))
                suites = list(junitparser.JUnitXml.fromfile(str(self.convert(log, "junit.xml"))))
                self.assertEqual(Counter(outcome_of(case) for suite in suites for case in suite), expected)
                self.assertEqual([sum(getattr(suite, counter) for suite in suites)
                                  for counter in ["tests", "failures", "errors", "skipped"]],
                                 [sum(expected.values()), expected["failed"], expected["error"], expected["skipped"]])

    def test_allure_counts_the_same(self):
        """Allure is slow to start, so it reads all reports at once; a prefix keeps their tests apart."""
        identities = set()
        for number, log in enumerate(self.logs()):
            # A test that recurs is one test to Allure, which picks either outcome if they differ.
            cases = set(expected_outcomes(log))
            if len({case[:2] for case in cases}) == len(cases) or log in (PYTORCH_LOG, XDIST_LOG):
                self.convert(log, f"results/{number}.xml", "--prefix", f"log{number}")
                identities |= {(number, *case) for case in cases}
        expected = totals(identities)
        subprocess.run([tool("allure"), "generate", "results", "-o", "report"], cwd=self.folder, check=True,
                       env={**os.environ, "ALLURE_NO_ANALYTICS": "true"}, stdout=subprocess.DEVNULL, timeout=900)
        found = json.loads((self.folder / "report/widgets/summary.json").read_text())["statistic"]
        self.assertEqual(found, {"passed": expected["passed"], "failed": expected["failed"], "unknown": 0,
                                 "broken": expected["error"], "skipped": expected["skipped"],
                                 "total": sum(expected.values())})

    def test_ctrf_is_valid_and_counts_the_same(self):
        validator = jsonschema.Draft7Validator(json.loads((SHARED / "schemas/ctrf.schema.json").read_text()))
        for log in self.logs():
            with self.subTest(log.name):
                report = json.loads(self.convert(log, "ctrf.json", "--capture", "all").read_bytes())
                validator.validate(report)
                expected = totals(expected_outcomes(log))
                expected["failed"] += expected.pop("error", 0)
                self.assertEqual(Counter(test["status"] for test in report["results"]["tests"]), +expected)
                summary = report["results"]["summary"]
                self.assertEqual([summary[key] for key in ["tests", "passed", "failed", "skipped"]],
                                 [sum(expected.values()), expected["passed"], expected["failed"], expected["skipped"]])
