"""The command line of each recipe in testglean-ci(7), run on a suite that hangs until it is stopped."""
import os
import re
import signal
import subprocess
import sys
from xml.etree import ElementTree

from exec_support import PATIENCE, hear_signals
from support import BINARY, ROOT, FolderCase

MANUAL = (ROOT / "man/testglean-ci.7").read_text().replace("\\e\n", "")

# So that no clock is needed, the test that hangs sends the signal itself.
SUITE = """
import os, time, unittest

class Shop(unittest.TestCase):
    def test_a(self):
        pass

    def test_hangs(self):
        os.kill({process}, {number})
        time.sleep(600)
"""
PARENT = "os.getppid()"
SHELL = "int(os.environ['STEP'])"


class Recipes(FolderCase):
    def check(self, pattern, count, process, number):
        commands = re.findall(pattern, MANUAL, re.M)
        self.assertEqual(len(commands), count)
        for index, command in enumerate(commands):
            with self.subTest(command):
                self.write(f"{index}/test_shop.py", SUITE.format(process=process, number=int(number)))
                self.run_recipe(self.folder / str(index), command)

    def run_recipe(self, folder, command):
        (folder / "results").mkdir()
        self.write(folder / "bin/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n').chmod(0o755)
        (folder / "bin/testglean").symlink_to(BINARY)
        environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PATH": f"{folder}/bin:/usr/bin:/bin"}
        done = subprocess.run(["bash", self.write(folder / "step", f"export STEP=$$\n{command}\n")], cwd=folder,
                              capture_output=True, env=environment, timeout=PATIENCE, preexec_fn=hear_signals)
        self.assertNotEqual(done.returncode, 0, done.stderr)
        [report] = folder.rglob("*.xml")
        cases = {case.get("name"): case.findtext("error") for case in ElementTree.parse(report).iter("testcase")}
        self.assertEqual(list(cases), ["test_a", "test_hangs"])
        self.assertIsNone(cases["test_a"])
        self.assertTrue(cases["test_hangs"])

    def test_a_step_is_cancelled_by_a_signal_to_its_shell(self):
        self.check(r"^ +(?:exec )?testglean -.*--exec.*", 8, SHELL, signal.SIGINT)

    def test_a_plain_command_is_stopped(self):
        self.check(r"^testglean -.*", 2, PARENT, signal.SIGTERM)

    def test_a_pipe_runs_out_of_time(self):
        self.check(r"^set -o pipefail\n.*\|\n *testglean -.*", 1, PARENT, signal.SIGALRM)
