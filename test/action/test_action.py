"""action.yml in workflows that act runs on this machine, without a network. TESTGLEAN is what it downloads."""
import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

from support import BINARY, ROOT, SAMPLES, FolderCase

SUITE = """
import unittest

class Shop(unittest.TestCase):
    def test_passes(self):
        pass

    def test_fails(self):
        self.assertEqual(1, 2)
"""
UNITTEST = f"{sys.executable} -m unittest"
COUNTS = ("tests", "passed", "failed", "errors", "skipped", "xfailed", "xpassed")


class Action(FolderCase):
    def setUp(self):
        super().setUp()
        for name in ("action.yml", "include/testglean.h", *ROOT.glob("src/package/action/*")):
            self.write(f"checkout/action/{(ROOT / name).relative_to(ROOT)}", (ROOT / name).read_bytes())
        self.executable = self.write(f"release/testglean-linux-{platform.machine()}", BINARY.read_bytes())
        self.write("release/SHA256SUMS", f"{hashlib.sha256(BINARY.read_bytes()).hexdigest()}  {self.executable.name}\n")
        self.work = self.write("work/test_shop.py", SUITE).parent

    def act(self, inputs, afterwards="true"):
        """Runs the Action and returns its step's outcome and outputs. What act printed is in self.shown."""
        inputs = {"download-from": self.executable.parent.as_uri(), "working-directory": str(self.work), **inputs}
        steps = [{"uses": "actions/checkout@v7"},
                 {"id": "tests", "uses": "./action", "with": inputs, "continue-on-error": True},
                 {"run": f'cd {self.work}; printf %s "$STEP" >step.json; {afterwards}',
                  "env": {"STEP": "${{ toJSON(steps.tests) }}"}}]
        workflow = self.write("checkout/.github/workflows/test.yml",
                              json.dumps({"on": "push", "jobs": {"test": {"runs-on": "host", "steps": steps}}}))
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "ACT_DISABLE_VERSION_CHECK": "1",
                       "DOCKER_HOST": f"unix://{self.folder}/none"}
        done = subprocess.run(["unshare", "--map-root-user", "--net", "act", "--platform", "host=-self-hosted",
                               "--no-cache-server", "--secret", "GITHUB_TOKEN=unused"], cwd=workflow.parents[2],
                              env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300)
        self.shown = re.sub(r".*(git repository|unable to get git).*\n", "", done.stdout)
        self.assertEqual(done.returncode, 0, self.shown)
        step = json.loads((self.work / "step.json").read_text())
        return step["outcome"], step["outputs"]

    def assert_ends(self, inputs, outcome, verdict, **counts):
        expected = {"verdict": verdict, **{name: str(counts.get(name, 0)) for name in COUNTS}}
        self.assertEqual(self.act(inputs), (outcome, expected), self.shown)

    def test_a_failure_is_in_the_summary_the_annotations_and_junit(self):
        self.assert_ends({"run": UNITTEST, "html": "out/report.html"}, "failure", "failed", tests=2, passed=1, failed=1)
        self.assertRegex(self.shown, r"::error file=\S*test_shop.py,line=9")
        self.assertRegex(self.shown, r"(?s)Summary - .*test_fails")
        self.assertEqual(len(ElementTree.parse(self.work / "junit.xml").findall(".//failure")), 1)
        self.assertIn("test_fails", (self.work / "out/report.html").read_text())

    def test_a_pass_with_all_reports_turned_off(self):
        inputs = {"run": f"{UNITTEST} -k passes", "junit": "", "summary": False, "annotations": False}
        self.assert_ends(inputs, "success", "passed", tests=1, passed=1)
        self.assertNotIn("Summary - ", self.shown)
        self.assertFalse((self.work / "junit.xml").exists())

    def test_a_known_failure_passes(self):
        self.write("work/known.txt", "test_shop.Shop.test_fails\n")
        self.assert_ends({"run": UNITTEST, "known": "known.txt"}, "success", "passed", tests=2, passed=1, failed=1)

    def test_a_script_cannot_hide_a_failure_unless_check_is_off(self):
        for check, outcome in ((True, "failure"), (False, "success")):
            inputs = {"run": f"{UNITTEST} || true", "check": check}
            self.assert_ends(inputs, outcome, "failed", tests=2, passed=1, failed=1)

    def test_a_command_that_hangs_is_stopped(self):
        outcome, outputs = self.act({"run": "sleep 600", "timeout": "1s"})
        self.assertEqual((outcome, outputs["verdict"]), ("failure", "failed"))
        self.assertIn("timed out", (self.work / "junit.xml").read_text())

    def test_logs_are_counted_together(self):
        for name in ("pytest", "unittest"):
            shutil.copy(SAMPLES / f"{name}.log", self.work / f"job {name}.log")
        self.assert_ends({"logs": "job p*.log\njob unittest.log\n"}, "failure", "failed",
                         tests=28, passed=12, failed=6, errors=4, skipped=3, xfailed=3)

    def test_the_other_verdicts(self):
        self.write("work/empty.log", "make: Nothing to be done\n")
        self.write("work/unknown.log", "test_a (m.T) ... ok\n")
        self.assert_ends({"logs": "empty.log"}, "failure", "empty")
        self.assert_ends({"logs": "unknown.log"}, "failure", "unknown", tests=1, passed=1)
        self.assert_ends({"logs": "unreadable.log"}, "failure", "unreadable")

    def test_inputs_stay_text(self):
        text = """'"$(touch ran)`touch ran`; touch ran"""
        shutil.copy(SAMPLES / "pytest.log", self.work / f"-{text}.log")
        self.write(f"work/{text}", "")
        self.act({"logs": f"-{text}.log", "junit": f"{text}.xml", "known": text,
                  "arguments": f"--suite-name\n{text} *"})
        self.assertEqual(ElementTree.parse(self.work / f"{text}.xml").find("testsuite").get("name"), f"{text} *")
        self.assertEqual(list(self.folder.rglob("ran")), [])

    def test_it_can_just_install(self):
        self.assertEqual(self.act({}, afterwards=f'cmp "$(command -v testglean)" {BINARY}')[0], "success")

    def test_bad_inputs_and_a_bad_download_are_named(self):
        for inputs, message in (({"run": "true", "logs": "a.log"}, "give run or logs, not both"),
                                ({"run": "true", "check": "yes"}, "check must be true or false"),
                                ({"download-from": (self.folder / "none").as_uri()}, "cannot download SHA256SUMS")):
            self.assertEqual(self.act(inputs)[0], "failure")
            self.assertIn(message, self.shown)
        self.executable.write_bytes(b"#!/bin/sh\n")
        self.assertEqual(self.act({"run": "true"})[0], "failure")
        self.assertIn("does not match its checksum", self.shown)
