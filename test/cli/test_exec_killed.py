"""The reports that --exec keeps on disk while the command runs, which are all that a killed job leaves."""
import signal
from xml.etree import ElementTree

from exec_support import PASSING, PYTEST, UNITTEST, ExecCase, state_of, wait_until
from support import testglean


class Killed(ExecCase):
    def assert_is_red(self, name):
        self.assertEqual(testglean("--check", self.folder / name).returncode, 1)

    def test_the_report_is_red_before_the_command_starts(self):
        self.write("report.xml", "an old report")
        self.assertEqual(self.run_command("-o", "report.xml", "--exec", "cp", "report.xml", "first.xml"), 0)
        self.assert_is_red("first.xml")

    def test_sigkill_leaves_the_results_so_far_and_nothing_else(self):
        self.write_tests(test_a="pass", test_b="self.assertEqual(5, 9)", test_c="hang()")
        self.environment["TMPDIR"] = str(self.folder)
        for runner in (PYTEST, UNITTEST):
            with self.subTest(runner):
                process = self.start("-o", "report.xml", "-o", "report.jsonl", "--exec", "sh", "-c", '"$@"; exit 0',
                                     "sh", *runner)
                runner_process = self.waiting_process()
                self.wait_for_statuses({"test_a": "passed", "test_b": "failed", "test_c": "error"})
                wait_until(lambda: "test_c" in (self.folder / "report.xml").read_text())
                process.kill()
                wait_until(lambda: state_of(runner_process) == "Z" and not list(self.folder.glob("testglean-*")))
                self.assertIn("5 != 9", self.named("test_b")["details"])
                self.assertEqual(len(list(ElementTree.parse(self.folder / "report.xml").iter("testcase"))), 3)

    def test_it_is_red_between_two_runs_that_pass(self):
        process = self.start("-o", "report.jsonl", "--exec", "sh", "-c", 'printf "$0"; sleep 600', PASSING)
        self.wait_for_statuses({"test_a": "passed"})
        process.kill()
        self.assert_is_red("report.jsonl")

    def test_a_runner_that_is_killed_alone(self):
        self.write_tests(test_a="pass", test_b="os.kill(os.getpid(), 9)")
        self.assertEqual(self.report_on(*UNITTEST), 128 + signal.SIGKILL)
        self.assertIn("killed by SIGKILL", self.named("test_b")["message"])
        self.assertEqual(self.report_on("sh", "-c", '"$@"; exit 0', "sh", *UNITTEST, before=["--check"]), 1)
        self.assertEqual(self.statuses(), {"test_a": "passed", "test_b": "error"})
