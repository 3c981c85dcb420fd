"""--exec and --timeout, with real runners, real signals and a real terminal."""
import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios

from exec_support import (HANG, HUNG_LINE, PASSING, PATIENCE, PYTEST, TOX, UNITTEST, XDIST, ExecCase, hear_signals,
                          state_of, wait_until)
from support import BINARY


class Command(ExecCase):
    def test_output_comes_through_in_order_and_input_goes_in(self):
        with self.write("input", "three").open() as given:
            status = self.run_command("-o", "report.jsonl", "--exec", "sh", "-c", "echo one; echo two >&2; cat",
                                      stdin=given)
        self.assertEqual((status, self.shown), (0, "one\ntwo\nthree"))
        self.assertIn("warning: no test run found", self.warnings)

    def test_the_rest_of_the_line_is_the_commands(self):
        for start in (["--exec", "echo"], ["--exec=echo"], ["--exec", "--", "echo"]):
            self.run_command("-o", "report.xml", *start, "-o", "--", "--help", "diff")
            self.assertEqual(self.shown, "-o -- --help diff\n")

    def test_the_status_is_the_commands_and_the_report_says_why(self):
        for command, status, reason in ((["sh", "-c", "exit 4"], 4, "the command exited with status 4"),
                                        (["sh", "-c", "kill -TERM $$"], 143, "killed by SIGTERM"),
                                        (["sh", "-c", "kill -PIPE $$"], 141, "killed by SIGPIPE"),
                                        (["./missing"], 127, "cannot run ./missing: No such file"),
                                        (["/"], 127, "Permission denied")):
            with self.subTest(command):
                self.assertEqual(self.report_on(*command), status)
                self.assertIn(reason, self.reasons())

    def test_how_its_status_and_ours_combine(self):
        self.write("passing", PASSING)
        self.write("failing", PASSING.replace("ok", "FAIL").replace("OK", "FAILED (failures=1)"))
        self.write("excerpt", "test_a (m.T) ... ok\n")
        self.write("known", "m.T.test_a\n")
        for options, script, status in (
                ([], "cat failing", 0), (["--check"], "cat failing", 1), (["--check"], "cat passing", 0),
                (["--check"], "cat passing; exit 7", 1), (["--check"], "true", 3), (["--strict"], "cat excerpt", 4),
                (["--strict"], "cat excerpt; exit 7", 7), (["-o", "/dev/full"], "cat passing", 2),
                (["-o", "/dev/full"], "exit 7", 7), (["--check", "-o", "/dev/full"], "exit 7", 2),
                (["--max-input", "1K"], "seq 99999", 2), (["--max-input", "1K"], "seq 99999 && exit 7", 7),
                (["--check", "--known", "known"], "cat failing; exit 1", 1),
                (["--check", "--known", "known"], "cat failing; exit 139", 1),
                (["--check", "--known", "known"], "cat passing; exit 1", 1)):
            with self.subTest(options, script=script):
                self.assertEqual(self.report_on("sh", "-c", script, before=options), status)

    def test_it_is_not_run_if_no_report_could_be_written(self):
        self.assertEqual((self.run_command("-o", "no/report.xml", "--exec", "echo", "ran"), self.shown), (2, ""))

    def test_without_a_file_a_summary_follows_or_the_report_takes_standard_output(self):
        self.run_command("--exec", "printf", PASSING)
        self.assertRegex(self.shown, r"(?s)^test_a .*\nOK\n.*1 passed")
        self.run_command("-f", "ids", "--exec", "printf", PASSING)
        self.assertEqual((self.shown, self.warnings), ("m.T.test_a\n", PASSING))

    def test_no_tee_shows_only_the_report(self):
        self.run_command("--no-tee", "-f", "ids", "--exec", "printf", PASSING)
        self.assertEqual((self.shown, self.warnings), ("m.T.test_a\n", ""))

    def test_pythons_variables_are_set_unless_the_user_has(self):
        command = ["sh", "-c", 'echo "$PYTHONUNBUFFERED,$PYTHONFAULTHANDLER"']
        self.report_on(*command)
        self.assertEqual(self.shown, "1,1\n")
        self.environment["PYTHONUNBUFFERED"] = ""
        self.report_on(*command)
        self.assertEqual(self.shown, ",1\n")

    def test_a_process_left_behind_is_neither_awaited_nor_killed(self):
        self.assertEqual(self.report_on("sh", "-c", 'sleep 600 & echo $! >waiting; printf "$0"', PASSING), 0)
        self.assertNotEqual(state_of(self.waiting_process()), "Z")
        os.kill(self.waiting_process(), signal.SIGKILL)
        self.assertEqual(len(self.report()[1]), 1)

    def test_a_command_that_closes_its_output_is_awaited(self):
        self.assertEqual(self.report_on("sh", "-c", "exec >&- 2>&-; sleep 0.2; exit 7"), 7)

    def test_the_tests_go_on_when_nothing_reads_their_output(self):
        for ending, status in (("exit 7", 7), ("exit 0", -signal.SIGPIPE)):
            process = self.start("-o", "report.jsonl", "--exec", "sh", "-c", f'seq 99999; printf "$0"; {ending}',
                                 PASSING)
            process.stdout.close()
            self.assertEqual((process.wait(PATIENCE), len(self.report()[1])), (status, 1))

    def test_a_stalled_reader_does_not_hold_up_the_timeout(self):
        process = self.start("-s", "-o", "report.jsonl", "--timeout", "0.1", "--exec", "sh", "-c",
                             "seq 99999; sleep 600", stderr=subprocess.STDOUT)
        self.assertEqual(process.wait(PATIENCE), 130)
        self.assertIn("timed out after 0.1s", self.reasons())

    def test_a_command_that_timed_out_never_passes(self):
        script = "trap 'exit 0' INT; while :; do sleep 0.1; done"
        self.assertEqual(self.report_on("sh", "-c", script, before=["--timeout", "1"]), 124)

    def test_a_command_that_ignores_sigterm_is_killed(self):
        process = self.start("-o", "report.jsonl", "--exec", "sh", "-c",
                             "trap '' INT TERM; sleep 600 & echo $! >waiting; wait")
        grandchild = self.waiting_process()
        process.send_signal(signal.SIGINT)
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), 137)
        self.assertIn("killed by SIGTERM", self.reasons())
        wait_until(lambda: state_of(grandchild) == "Z")

    def test_the_command_does_not_outlive_a_sigkill(self):
        process = self.start("--exec", "sh", "-c", "sleep 600 & echo $! >waiting; wait")
        command = self.waiting_process()
        process.kill()
        wait_until(lambda: state_of(command) == "Z")


class Runners(ExecCase):
    def assert_times_out(self, *command, before=()):
        self.assertNotEqual(self.time_out(*command, before=before), 0)
        wait_until(lambda: state_of(self.waiting_process()) == "Z")
        self.assertIn("error: timed out after ", self.warnings)
        self.assert_blames_the_second_test()
        self.assertIn("timed out after ", self.red_tests()[0]["message"])

    def assert_blames_the_second_test(self):
        self.assertEqual([(test["name"], test["status"]) for test in self.red_tests()], [("test_b", "error")],
                         self.shown)
        self.assertRegex(self.red_tests()[0]["details"], rf'test_x\.py", line {HUNG_LINE},? in test_b')

    def test_a_pass_and_a_failure(self):
        for runner in (PYTEST, UNITTEST):
            for action, status, statuses in (("time.sleep(0.2)", 0, ["passed", "passed"]),
                                             ("assert 0", 1, ["passed", "failed"])):
                with self.subTest(runner, action=action):
                    self.write_suite(action)
                    self.assertEqual(self.report_on(*runner, "-v"), status)
                    runs, tests = self.report()
                    self.assertEqual([(run["state"], run["failure"]) for run in runs], [("verified", None)])
                    self.assertEqual([test["status"] for test in tests], statuses)
                    self.assertEqual(tests[1]["duration_source"], "runner")

    def test_a_usage_error(self):
        for command, status in ((PYTEST + ["tset/"], 4), (UNITTEST + ["--nope"], 2)):
            with self.subTest(command):
                self.assertEqual(self.report_on(*command), status)
                self.assertEqual([run["failure"]["status"] for run in self.report()[0]], ["error"])

    def test_a_segfault(self):
        self.write_suite("ctypes.string_at(0)")
        for runner in (PYTEST, UNITTEST):
            with self.subTest(runner):
                self.assertEqual(self.report_on(*runner), 139)
                self.assert_blames_the_second_test()

    def test_a_hang(self):
        self.write_suite(HANG)
        for command in (PYTEST, UNITTEST):
            with self.subTest(command):
                self.assert_times_out(*command)
                self.assertEqual(self.named("test_b")["file_line"], 5)
                self.assert_times_out(*command, before=["--no-record"])

    def test_a_hang_in_a_subprocess_of_the_test(self):
        self.write_suite(f"subprocess.run([{sys.executable!r}, '-c', 'import time; {HANG}'])")
        self.assert_times_out(*UNITTEST)

    def test_a_hang_without_faulthandler(self):
        self.write_suite(HANG)
        self.environment["PYTHONFAULTHANDLER"] = ""
        self.assert_times_out(*UNITTEST, "-v")

    def test_a_hang_behind_tee(self):
        self.write_suite(HANG)
        self.assert_times_out("sh", "-c", '"$@" 2>&1 | tee tests.log', "sh", *UNITTEST)

    def test_a_hang_under_xdist(self):
        self.write_suite(HANG)
        self.assert_times_out(*PYTEST, *XDIST)

    def test_tox(self):
        self.write("tox.ini", TOX)
        self.environment["VIRTUALENV_NO_SEED"] = "1"
        tox = [sys.executable, "-m", "tox", "--"]
        for action, argument, status, red in (("pass", "-v", 0, 0), ("assert 0", "-v", 1, 1), ("pass", "tset/", 1, 1)):
            with self.subTest(action, argument=argument):
                self.write_suite(action)
                self.assertEqual(self.report_on(*tox, argument), status, self.shown)
                runs = self.report()[0]
                self.assertEqual({run["env"] for run in runs}, {"py"})
                self.assertEqual(len(self.red_tests()) + sum(bool(run["failure"]) for run in runs), red)
        self.write_suite(HANG)
        self.assert_times_out(*tox)

    def test_a_signal_reaches_the_runner_under_a_shell(self):
        self.write_suite(HANG)
        for runner, number, reason in ((PYTEST, signal.SIGINT, "KeyboardInterrupt"),
                                       (UNITTEST, signal.SIGINT, "KeyboardInterrupt"),
                                       (PYTEST, signal.SIGTERM, "SIGTERM"), (UNITTEST, signal.SIGHUP, "SIGHUP")):
            with self.subTest(runner, number=number):
                process = self.start("-o", "report.jsonl", "--exec", "sh", "-c", '"$@"; echo done', "sh", *runner, "-v")
                self.waiting_process()
                process.send_signal(number)
                shown = process.communicate(timeout=PATIENCE)[0]
                self.assertEqual(process.returncode, 128 + number)
                self.assertEqual([test["name"] for test in self.red_tests()], ["test_b"])
                self.assertIn(reason, shown if number == signal.SIGINT else self.reasons())


class Terminal(ExecCase):
    """An interactive shell on a terminal of its own."""

    def setUp(self):
        super().setUp()
        shell, self.terminal = pty.fork()
        if not shell:
            hear_signals()
            os.chdir(self.folder)
            os.execvpe("bash", ["bash", "--norc", "--noediting", "+o", "history"],
                       {**self.environment, "T": str(BINARY), "PYTHON": sys.executable})
        self.addCleanup(os.waitpid, shell, 0)
        self.addCleanup(os.close, self.terminal)
        self.screen = b""

    def type(self, keys, until=None):
        """Returns what was shown before `until`."""
        os.write(self.terminal, keys.encode())
        while until and until.encode() not in self.screen:
            self.assertTrue(select.select([self.terminal], [], [], PATIENCE)[0], self.screen)
            self.screen += os.read(self.terminal, 65536)
        shown, _, self.screen = self.screen.partition(until.encode()) if until else (b"", b"", self.screen)
        return shown.decode()

    def test_ctrl_c_reaches_the_runner_once(self):
        self.write_suite(HANG)
        self.type("$T -o report.jsonl --exec $PYTHON -m pytest -v; echo status $?\n")
        self.waiting_process()
        self.type("\x03", until="1 passed")
        (warning,) = [line for line in self.type("", until="status 2").splitlines() if "testglean: " in line]
        self.assertRegex(warning, "^testglean: warning: .*test_b")
        self.assertEqual([test["name"] for test in self.red_tests()], ["test_b"])

    def resize(self, columns):
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))

    def test_the_command_has_colour_and_follows_the_width(self):
        self.write_tests(test_a="print('width', os.get_terminal_size().columns)",
                         test_b="[time.sleep(0.01) for _ in iter(lambda: os.get_terminal_size().columns, 133)]")
        self.resize(97)
        self.type("TERM=xterm $T -o report.jsonl --exec $PYTHON -m pytest -s; echo status $?\n", until="width 97")
        self.resize(133)
        self.assertIn("\x1b[32m", self.type("", until="status 0"))
        self.assertEqual(self.statuses(), {"test_a": "passed", "test_b": "passed"})

    def test_output_that_is_not_shown_on_the_terminal_has_none(self):
        self.type("$T --no-tee -o report.jsonl --exec sh -c 'test -t 1'; echo status $?\n", until="status 1")

    def test_a_debugger_gets_the_terminal_and_the_script_gets_it_back(self):
        self.write_suite("breakpoint(); pass")
        self.write("script", '"$T" -o report.jsonl --exec "$PYTHON" -m unittest -v; echo "status $?"\n'
                             'read -r word; echo "got $word"')
        self.type("stty tostop; sh script\n", until="(Pdb)")
        self.type("6 * 7\n", until="42")
        self.type("c\n", until="status 0")
        self.type("more\n", until="got more")

    def test_ctrl_z_and_fg_before_and_after_it_has_the_terminal(self):
        self.write("script", 'echo $$ >waiting; until [ -e go ]; do :; done\n'
                             'while read -r word; do echo "got $word"; done; exit 7')
        self.type("$T -o report.jsonl --exec sh script\n")
        command = self.waiting_process()
        for word in ("one", "two"):
            self.type("\x1a", until="Stopped")
            self.assertEqual(state_of(command), "T")
            self.write("go", "")
            self.type(f"fg; echo status $?\n{word}\n", until=f"got {word}")
        self.type("\x04", until="status 7")

    def test_in_the_background_it_stops_to_read(self):
        self.type("set -b; $T -o report.jsonl --exec sh -c 'read -r word; echo got $word' &\n", until="Stopped")
        self.type("fg; echo status $?\none\n", until="got one")
        self.type("", until="status 0")
