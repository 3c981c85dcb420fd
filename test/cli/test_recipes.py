"""The command line of each recipe in testglean-ci(7), run on a suite that hangs until its time is up."""
import os
import re
import shlex
import subprocess
import sys
from xml.etree import ElementTree

from support import BINARY, ROOT, FolderCase

# SIGALRM is how timeout(1) learns that the time is up, so the test need not wait for it.
SUITE = """
import os, signal, time, unittest

class Shop(unittest.TestCase):
    def test_a(self):
        pass

    def test_hangs(self):
        os.kill(os.getppid(), signal.SIGALRM)
        time.sleep(600)
"""


def recipes():
    manual = (ROOT / "man/testglean-ci.7").read_text().replace("\\e\n", "")
    return re.findall(r"timeout -s .*\|\s+testglean .*", manual)


class Recipes(FolderCase):
    def test_each_reports_the_test_that_hung(self):
        commands = recipes()
        self.assertEqual(len(commands), 9)
        for number, command in enumerate(commands):
            with self.subTest(command):
                folder = self.write(f"{number}/test_shop.py", SUITE).parent
                (folder / "results").mkdir()
                command = command.replace(" python ", f" {shlex.quote(sys.executable)} ")
                command = command.replace(" testglean ", f" {shlex.quote(str(BINARY))} ")
                done = subprocess.run(["sh", "-c", f"ulimit -c 0; {command}"], cwd=folder, capture_output=True,
                                      env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, timeout=300)
                self.assertEqual(done.returncode, 1, done.stderr)
                [report] = folder.rglob("*.xml")
                root = ElementTree.parse(report)
                cases = {case.get("name"): case.findtext("error") for case in root.iter("testcase")}
                self.assertEqual(list(cases), ["test_a", "test_hangs"])
                self.assertIsNone(cases["test_a"])
                self.assertTrue(cases["test_hangs"])
