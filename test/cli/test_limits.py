"""Each limit, and inputs made to be quadratic. Nothing is timed: at these sizes a quadratic reading would never end."""
import gzip
import resource
import subprocess
import unittest

from support import BINARY, SAMPLES, FolderCase, read_log, testglean

HAS_SANITIZER = b"__asan_init" in BINARY.read_bytes()
RULE = "-" * 70 + "\n"
START = "=== test session starts ===\n"


def within_256_megabytes(command):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
    return subprocess.run(command, shell=True, env={"T": str(BINARY), "PATH": "/usr/bin:/bin"}, preexec_fn=cap,
                          capture_output=True, text=True, timeout=600)


class Limits(FolderCase):
    def test_input_size_counts_after_decompression(self):
        log = (SAMPLES / "unittest.log").read_bytes()
        self.assertEqual(testglean("--max-input", len(log), stdin=log).returncode, 0)
        for arguments, stdin in (([], gzip.compress(log)), ([self.write("a.log", log)], b"")):
            done = testglean("--max-input", len(log) - 1, *arguments, stdin=stdin)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn("--max-input", done.stderr)

    def test_a_long_line_keeps_its_head_and_tail(self):
        done = testglean("-f", "ids", "--status", "passed", stdin=("test_a (m.T) ... " + "é" * 2_000_000 + "ok\n") * 2
                         + RULE + "Ran 2 tests in 1s\nOK\n")
        self.assertEqual((done.stdout, done.stderr.count("longer than 1 MiB")), ("m.T.test_a\n", 1))

    def test_long_output_keeps_its_head_and_tail(self):
        log = "test_a (m.T) ... head\n" + "é\n" * 100_000 + "tail\nFAIL\n"
        for arguments, size in (([], 65536), (["--max-output", "1K"], 1024)):
            output = read_log(log, *arguments)[1][0]["output"]
            self.assertRegex(output, r"(?s)^head\n.* \[\.\.\. cut \.\.\.\] .*\ntail$")
            self.assertAlmostEqual(len(output.encode()), size, delta=64)

    @unittest.skipIf(HAS_SANITIZER, "the sanitizer's own memory is past the cap")
    def test_endless_input_and_a_bomb_are_refused_in_little_memory(self):
        bomb = self.write("bomb.gz", gzip.compress(b"0" * (64 << 20)) * 80)
        for command, cause in ((f"yes '{'some output of a build ' * 4}' | $T --max-input 300M", "--max-input"),
                               (f"$T {bomb}", "--max-input"), ("yes 'test_a (m.T) ... ok' | $T", "out of memory")):
            with self.subTest(command):
                done = within_256_megabytes(command)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)

    @unittest.skipIf(HAS_SANITIZER, "ten million tests take 2 GB even without it")
    def test_too_many_tests_are_refused(self):
        done = testglean(stdin=b"test (m.T) ... ok\n" * 10_000_001)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("10 million tests", done.stderr)


class Pathological(FolderCase):
    N = 200_000

    def count(self, log, kind="<testcase "):
        return testglean("-q", "--allow-empty", stdin=log).stdout.count(kind)

    def test_huge_lines_of_brackets_and_words(self):
        for piece in ("[", "] ", " (", " ... ", " PASSED", " - ", "::", " SUBFAILED[", "\x1b]", "^[]1", "skipped '",
                      " SKIPPED (", "PASSED"):
            filler = piece * (900_000 // len(piece))
            with self.subTest(piece):
                self.assertEqual(self.count(f"{START}a.py::test_a[{filler}] FAILED\n=== short test summary info ===\n"
                                            f"FAILED a.py::test_a[{filler}]\n", "<testsuite "), 1)
                self.assertEqual(self.count(f"{START}a.py::test_a \n{filler}\n", "<testsuite "), 1)
                self.assertEqual(self.count(f"test_a (m.T) ... {filler}\n{filler}\nok\n", "<testsuite "), 1)

    def test_one_name_for_every_test(self):
        block = "=" * 70 + "\nFAIL: test_a (m.T)\n" + RULE + "AssertionError\n"
        self.assertEqual(self.count("test_a (m.T) ... FAIL\n" * self.N + block * self.N), self.N)
        self.assertEqual(self.count(block * self.N), 1)
        results = "".join(f"{n}.py::test_a FAILED\n" for n in range(self.N))
        self.assertEqual(self.count(START + results + "= FAILURES =\n" + "_ test_a _\nE   assert 0\n" * self.N), self.N)

    def test_many_streams(self):
        self.assertEqual(self.count("".join(f"s{n} | test_a (m.T) ... ok\n" for n in range(20_000))), 20_000)
        self.assertEqual(self.count("".join(f"a{n} | b{n} | noise\n" for n in range(self.N))), 0)

    def test_many_runs_that_never_end(self):
        self.assertEqual(self.count((START + "a.py::test_a \n") * 20_000), 20_000)
        ending = RULE + "Ran 1 test in 1s\nOK\n"
        self.assertEqual(self.count("test_a (m.T) ... \n" + ("test_b (m.T) ... ok\n" + ending) * 50_000), 50_001)

    def test_forgetting_build_output_does_not_move_the_start_of_copied_output(self):
        def ids(before, after):
            check = "checking for x ... ok\n"
            log = f"test_a (m.T) ... ok\n{check * before}starting ... \nStdout:\n{check * after}test_b (n.U) ... ok\n"
            tests = read_log(f"{log}\n{RULE}Ran 1 test in 0.001s\n\nOK\n")[1]
            return [(test["run"], test["id"]) for test in tests]

        self.assertEqual(ids(2, 2), [(1, "m.T.test_a"), (2, "n.U.test_b")])
        self.assertEqual(ids(40_000, 30_000), ids(2, 2))

    def test_many_verdicts_and_attempts_for_one_test(self):
        self.assertEqual(self.count("test_a (m.T) ... " + "some output\nERROR\n" * self.N), 1)
        attempts = "a.py::test_a RERUN\n" * self.N + "a.py::test_a PASSED\n"
        self.assertEqual(self.count(START + attempts, "<flaky"), self.N)
