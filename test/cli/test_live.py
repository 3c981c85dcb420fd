"""`runner | testglean --tee -o report`, with real processes and real signals."""
import os
import pty
import signal
import subprocess
import sys

from support import BINARY, SAMPLES, FolderCase, records, testglean

SUITE = """
import time, unittest

class T(unittest.TestCase):
    def test_a(self):
        pass

    def test_hangs(self):
        print("waiting", flush=True)
        for _ in range(3000):  # A signal that comes just before a sleep is not seen until after it.
            time.sleep(0.1)
"""


class Live(FolderCase):
    def start(self, *runner):
        """Returns once the hanging test's output has come through, which shows that nothing is held back."""
        self.write("test_x.py", SUITE)
        self.producer = subprocess.Popen([sys.executable, "-m", *runner], cwd=self.folder, stdout=subprocess.PIPE,
                                         stderr=subprocess.STDOUT, preexec_fn=self.hear_interrupts)
        self.reader = subprocess.Popen([BINARY, "-q", "--tee", "-o", "report.jsonl"], cwd=self.folder,
                                       stdin=self.producer.stdout, stdout=subprocess.PIPE,
                                       preexec_fn=self.hear_interrupts)
        self.producer.stdout.close()
        self.addCleanup(self.stop, self.producer, self.reader)
        self.assertTrue(any(b"waiting" in line for line in self.reader.stdout))

    @staticmethod
    def hear_interrupts():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    @staticmethod
    def stop(*processes):
        for process in processes:
            process.kill()
            process.wait()

    def assert_reported(self, status):
        rest = self.reader.communicate()[0]
        runs, tests = records((self.folder / "report.jsonl").read_text())
        (self.folder / "report.jsonl").unlink()
        self.assertEqual((self.reader.returncode, [run["state"] for run in runs]), (status, ["incomplete"]))
        self.assertEqual([(test["name"], test["status"]) for test in tests],
                         [("test_a", "passed"), ("test_hangs", "error")])
        return rest

    def test_the_producer_is_killed(self):
        self.start("pytest", "-v", "-s")
        self.producer.kill()
        self.assert_reported(0)

    def test_testglean_is_signalled(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.subTest(number):
                self.start("unittest", "-v")
                self.reader.send_signal(number)
                self.assert_reported(-number)

    def test_both_are_interrupted_and_the_last_words_come_through(self):
        self.start("unittest", "-v")
        # testglean is held until the producer has ended, since a busy machine can silence that for too long.
        self.reader.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.reader.pid, os.WSTOPPED)
        self.producer.send_signal(signal.SIGINT)
        self.reader.send_signal(signal.SIGINT)
        self.producer.wait()
        self.reader.send_signal(signal.SIGCONT)
        self.assertIn(b"KeyboardInterrupt", self.assert_reported(-signal.SIGINT))

    def test_a_full_disk_under_the_copy_still_leaves_the_report(self):
        with open("/dev/full", "wb") as full:
            done = subprocess.run([BINARY, "-q", "--tee", "-o", "report.jsonl"], cwd=self.folder, stdout=full,
                                  input=b"test_a (m.T) ... ok\n", stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"standard output: error: No space left on device", done.stderr)
        self.assertEqual([test["id"] for test in records((self.folder / "report.jsonl").read_text())[1]],
                         ["m.T.test_a"])

    def test_the_copy_is_whole_when_an_input_is_refused(self):
        log = "a line of output\n" * 20_000
        stored = (SAMPLES / "pytest.jsonl").read_text()
        self.write("logs/a.log", log)
        self.write("logs/b.log", "the end\n")
        for arguments, stdin, copy in ((["--max-input", "1K"], log, log), ([], stored + log, stored + log),
                                       (["--max-input", "1K", "logs"], "", log + "the end\n")):
            done = testglean("--tee", "-o", "report.xml", *arguments, stdin=stdin, cwd=self.folder)
            self.assertEqual((done.returncode, len(done.stdout), done.stdout[-20:]), (2, len(copy), copy[-20:]))
            self.assertIn("<error ", (self.folder / "report.xml").read_text())

    def test_a_signal_ends_it_though_nothing_reads_the_copy_or_the_warnings(self):
        reader = subprocess.Popen([BINARY, "--tee", "-s", "-o", "report.jsonl"], cwd=self.folder, stdin=subprocess.PIPE,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        with reader:
            self.addCleanup(self.stop, reader)
            reader.stdin.write(b"test_a (m.T) ... " + b"output\n" * 14_000)
            reader.stdin.flush()
            reader.terminate()
            self.assertEqual(reader.wait(60), -signal.SIGTERM)
        self.assertEqual([test["status"] for test in records((self.folder / "report.jsonl").read_text())[1]], ["error"])

    def test_a_workflow_command_starts_a_line_of_its_own(self):
        done = testglean("--tee", "-o", "github:-", stdin="test_a (m.T) ... ")
        self.assertIn("... \n::", done.stdout)

    def test_long_work_shows_progress_on_a_terminal_and_clears_it(self):
        ours, theirs = pty.openpty()
        producer = subprocess.Popen(["yes", "output of a build"], stdout=subprocess.PIPE)
        reader = subprocess.Popen([BINARY, "--allow-empty"], stdin=producer.stdout, stdout=subprocess.DEVNULL,
                                  stderr=theirs)
        producer.stdout.close()
        self.addCleanup(self.stop, producer, reader)
        with os.fdopen(ours, "rb") as screen:
            shown = screen.read1()
            producer.kill()
            self.assertEqual(reader.wait(), 0)
            shown += screen.read1()
        os.close(theirs)
        self.assertRegex(shown, rb"(?s)^\rtestglean: reading log 1, \d+ MB.*\r\x1b\[K$")
