"""Options, exit statuses and messages."""
import os
import pty
import re
import subprocess

from support import BINARY, SAMPLES, FolderCase, read_log, records, testglean

FAILING = SAMPLES / "unittest.log"
PASSING = "test_a (m.T) ... ok\n\n" + "-" * 70 + "\nRan 1 test in 0.1s\n\nOK\n"
EXCERPT = "test_a (m.T) ... ok\n"


def on_terminal(*arguments, **variables):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    subprocess.run([BINARY, *arguments], stdout=theirs, env=environment, check=True)
    os.close(theirs)
    with os.fdopen(ours, "rb") as screen:
        return screen.read1().decode()


class Statuses(FolderCase):
    def test_the_first_that_applies(self):
        dead = EXCERPT + "Segmentation fault\n"
        for status, arguments, log in [
                (0, [FAILING], ""), (1, [FAILING, "--check"], ""), (0, ["--check", "--strict"], PASSING),
                (1, ["--check", "--strict"], dead), (4, ["--check", "--strict"], EXCERPT), (0, [], EXCERPT),
                (1, ["--check"], "1 failed in 0.1s\n"), (1, [FAILING, "--check", "--status", "passed"], ""),
                (3, ["--check", "--strict"], "nothing\n"), (0, ["--allow-empty", "--strict"], "nothing\n"),
                (2, ["--check", "missing.log", FAILING], "")]:
            with self.subTest(arguments=arguments, log=log):
                self.assertEqual(testglean(*arguments, stdin=log).returncode, status)

    def test_bad_usage_names_its_cause(self):
        for arguments, cause in [
                (["--nope"], "'--nope'"), (["-x"], "'-x'"), (["-f"], "needs a value"), (["-f", "pdf"], "'pdf'"),
                (["--tee=1"], "takes no value"), (["--tee"], "-o"), (["--split", "9"], "-o"), (["--split", "0"], "'0'"),
                (["--match", "("], "parenthesis"), (["--status", "red"], "flaky"), (["-p", "a"], "KEY=VALUE"),
                (["--max-input", "1X"], "size"), (["--color", "red"], "auto"), (["--capture", "x"], "none"),
                (["--junit-family", "x"], "xunit1"), (["--slowest", "-1"], "number"), (["-o", "csv:"], "file name"),
                (["--tee", "-o", "-"], "two outputs"), (["-o", "a", "-o", "csv:a"], "two outputs"),
                (["--split", "9", "-o", "."], "numbered"),
                (["--timeout", "1"], "--exec"), (["--timeout", "0", "--exec", "true"], "20m"),
                (["--timeout", "1e3", "--exec", "true"], "20m"), (["--exec"], "needs a value"),
                (["--exec", "-s", "true"], "before it"), (["a.log", "--exec", "true"], "'a.log'"),
                (["diff", "--exec", "true"], "'diff'"), (["history", "--explain"], "--explain"),
                (["diff", "a", "b", "--by", "log"], "--by"), (["--explain", "-o", "-"], "two outputs"),
                (["diff", "a"], "OLD NEW"), (["diff", "-", "-"], "one side"), (["history", "-f", "junit"], "'junit'")]:
            with self.subTest(arguments):
                done = testglean(*arguments)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)

    def test_no_run_still_gives_a_report(self):
        done = testglean(stdin=bytes(range(256)) * 100)
        self.assertEqual(done.returncode, 3)
        self.assertIn("no test run found", done.stderr)
        self.assertIn('tests="0"', done.stdout)

    def test_help_and_version(self):
        self.assertTrue(testglean("-h").stdout.startswith("Usage: testglean"))
        self.assertRegex(testglean("--version").stdout, r"^testglean \d+\.\d+\.\d+\n$")

    def test_a_log_called_diff(self):
        self.write("diff", PASSING)
        self.assertEqual(testglean("-f", "ids", "--", "diff", cwd=self.folder).stdout, "m.T.test_a\n")


class Messages(FolderCase):
    def test_one_warning_for_a_run_and_none_when_quiet(self):
        log = self.write("a.log", "\n" + PASSING.replace("Ran 1", "Ran 2"))
        self.assertEqual(testglean(log).stderr,
                         f"testglean: {log}:2: warning: unittest run 1: mismatch: line 5 declares 2 tests (found 1)"
                         "; --explain shows how each line was read\n")
        self.assertEqual(testglean("-q", log).stderr, "")
        self.assertIn("-v", testglean(SAMPLES / "unittest-dots.log").stderr)

    def test_log_text_does_not_act_in_a_warning(self):
        self.write("a\x1b[2J.log", "test_a (m.T) ... Fatal Python error: \a##[error]x\n")
        self.assertFalse(re.search(r"[\x1b\a]|##\[", testglean(self.folder).stderr))

    def test_the_summary_goes_to_stderr_beside_the_report(self):
        done = testglean("-s", FAILING)
        self.assertIn("<testsuites", done.stdout)
        self.assertIn("tests.test_loans.Shelves.test_french", done.stderr)

    def test_colour_follows_the_terminal(self):
        self.assertIn("\x1b[", on_terminal("-f", "summary", FAILING))
        self.assertNotIn("\x1b[", on_terminal("-f", "summary", FAILING, NO_COLOR="1"))
        self.assertNotIn("\x1b[", on_terminal("-f", "summary", "--color", "never", FAILING))
        self.assertNotIn("\x1b[", testglean("-f", "summary", FAILING).stdout)
        self.assertIn("\x1b[", testglean("-f", "summary", "--color=always", FAILING).stdout)


class Selection(FolderCase):
    def test_status_and_match(self):
        log = (SAMPLES / "pytest.log").read_text()
        runs, tests = read_log(log, "--status", "flaky,error", "--match", r"search\.py")
        self.assertEqual([test["name"] for test in tests], ["test_catalogue", "test_remote_index"])
        self.assertEqual(runs[0]["state"], "verified")

    def test_the_slowest_of_all_logs(self):
        for name, times in (("a", (1, 5)), ("b", (4, 2, 9))):
            self.write(name, "".join(f"test_{time} (m.T) ... ok ({time}.0s)\n" for time in times))
        _, tests = records(testglean("-f", "jsonl", "--slowest", 3, self.folder).stdout)
        self.assertEqual([test["duration"] for test in tests], [5, 9, 4])

    def test_a_pattern_that_gives_up_is_an_error(self):
        for option in ("--match", "--strip-prefix", "--env-pattern"):
            done = testglean(option, "(?<env>.+)+[#%]$", stdin=f"test_{'a' * 60}#b (m.T) ... ok\n")
            self.assertEqual(done.returncode, 2)
            self.assertIn("backtracks", done.stderr)
