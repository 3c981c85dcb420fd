"""The command line of each recipe in testglean-ci(7), run on a suite that hangs until its time is up."""
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

from support import BINARY, ROOT, FolderCase

MANUAL = (ROOT / "man/testglean-ci.7").read_text().replace("\\e\n", "")

# No clock decides whether the runner gets as far as the hang. The stand-in for python holds its parent, which is
# testglean or timeout(1), and the test that hangs lets it go on. By then the time is up.
PYTHON = f'#!/bin/sh\nkill -STOP $PPID\nexec "{sys.executable}" "$@"\n'
SUITE = """
import os, signal, time, unittest

class Shop(unittest.TestCase):
    def test_a(self):
        pass

    def test_hangs(self):
        os.kill(os.getppid(), signal.SIGCONT)
        time.sleep(600)
"""


class Recipes(FolderCase):
    def run_recipe(self, number, command):
        folder = self.write(f"{number}/test_shop.py", SUITE).parent
        (folder / "results").mkdir()
        self.write(f"{number}/bin/python", PYTHON).chmod(0o755)
        (folder / "bin/testglean").symlink_to(BINARY)
        environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PATH": f"{folder}/bin:/usr/bin:/bin"}
        done = subprocess.run(["bash", "-c", f"ulimit -c 0; {command.replace('20m', '0.5s')}"], cwd=folder,
                              capture_output=True, env=environment, timeout=300)
        self.assertIn(done.returncode, (1, 134), done.stderr)
        [report] = folder.rglob("*.xml")
        cases = {case.get("name"): case.findtext("error") for case in ElementTree.parse(report).iter("testcase")}
        self.assertEqual(list(cases), ["test_a", "test_hangs"])
        self.assertIsNone(cases["test_a"])
        self.assertTrue(cases["test_hangs"])

    def test_each_reports_the_test_that_hung(self):
        commands = re.findall(r"^(?:set -o pipefail\n.*\|\n)? *testglean -.*", MANUAL, re.M)
        self.assertEqual(len(commands), 11)
        for number, command in enumerate(commands):
            with self.subTest(command):
                self.run_recipe(number, command)
