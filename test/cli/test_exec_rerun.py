"""--rerun and --known under --exec."""
from exec_support import COVERAGE, PYTEST, PYTEST_COV, UNITTEST, XDIST, ExecCase

FLAKY = "assert count('flaky') > 1"


class CountingCase(ExecCase):
    def start(self, *arguments, **options):
        for name in ("flaky", "good", "bad", ".coverage"):
            (self.folder / name).unlink(missing_ok=True)
        return super().start(*arguments, **options)

    def times(self, name):
        return (self.folder / name).read_text().count("\n")


class Rerun(CountingCase):
    def rerun(self, *command, times=1, before=()):
        return self.report_on(*command, before=["--rerun", str(times), *before])

    def test_only_failures_run_again_and_a_pass_is_flaky(self):
        self.write_tests(test_flaky=FLAKY, test_good="count('good')")
        for command in (PYTEST, UNITTEST, PYTEST + XDIST):
            with self.subTest(command):
                self.assertEqual(self.rerun(*command, times=3, before=["-o", "report.xml"]), 0)
                self.assertEqual((self.times("flaky"), self.times("good")), (2, 1))
                self.assertEqual([retry["status"] for retry in self.named("test_flaky")["retries"]], ["failed"])
                self.assertNotIn("<failure", (self.folder / "report.xml").read_text())

    def test_a_lasting_failure_is_one_failure(self):
        self.write_tests(test_bad="self.fail(count('bad'))")
        self.assertEqual(self.rerun(*UNITTEST, times=2), 1)
        test = self.named("test_bad")
        self.assertEqual([attempt["message"] for attempt in (*test["retries"], test)], ["1", "2", "3"])

    def test_a_crash_that_does_not_recur(self):
        self.write_tests(test_a="count('good')", test_b="count('flaky') > 1 or os._exit(9)", test_c="pass")
        for runner in (PYTEST, UNITTEST):
            with self.subTest(runner):
                self.assertEqual((self.rerun(*runner, before=["--check"]), self.times("good")), (0, 1))
                self.assertEqual(self.statuses(), {"test_a": "passed", "test_b": "passed", "test_c": "passed"})

    def test_tests_that_always_crash_do_not_hide_the_others(self):
        self.write_tests(test_a="os._exit(9)", test_b="os._exit(9)", test_c="pass")
        for runner in (PYTEST, UNITTEST):
            with self.subTest(runner):
                self.assertEqual(self.rerun(*runner, times=2), 9)
                self.assertEqual(self.statuses(), {"test_a": "error", "test_b": "error", "test_c": "passed"})

    def test_after_a_time_out(self):
        self.write_tests(test_a="hang()", test_b="pass")
        for seconds in (1, 4, 16, 64):
            status = self.rerun(*UNITTEST, before=["--timeout", str(seconds)])
            if self.statuses() == {"test_a": "error", "test_b": "passed"}:
                return self.assertNotEqual(status, 0)
        self.fail(self.statuses())

    def test_a_fixture_runs_again_with_its_tests(self):
        self.write_tests(before=f"def tearDownModule(): {FLAKY}", test_a="pass")
        for runner in (PYTEST, UNITTEST):
            with self.subTest(runner):
                self.assertEqual((self.rerun(*runner), self.times("flaky")), (0, 2), self.shown)

    def test_a_module_that_could_not_be_imported(self):
        self.write_tests(before=FLAKY, test_a="pass")
        self.write_tests("test_y.py", test_good="count('good')")
        for runner in (PYTEST, UNITTEST):
            with self.subTest(runner):
                self.assertEqual((self.rerun(*runner), self.times("good")), (0, 1), self.shown)
                self.assertEqual(self.named("test_a")["status"], "passed")

    def test_the_runners_of_a_script(self):
        """The first has nothing left to run, and the last was not reached."""
        self.write_tests("a.py", test_good="count('good')")
        self.write_tests("b.py", test_flaky=FLAKY)
        self.write_tests("c.py", test_late="pass", test_later="pass")
        for runner in (PYTEST, UNITTEST):
            with self.subTest(runner):
                status = self.rerun("sh", "-ec", 'for file in a b c; do "$@" $file.py; done', "sh", *runner)
                self.assertEqual((status, self.times("good"), len(self.report()[1])), (0, 1, 4))

    def test_a_runner_whose_arguments_vary_runs_in_full(self):
        self.write_tests(test_flaky=FLAKY, test_good="count('good')")
        self.assertEqual(self.rerun("sh", "-c", '"$@" -k test -k $$', "sh", *UNITTEST), 0)
        self.assertEqual((self.times("good"), len(self.named("test_flaky")["retries"])), (2, 1))

    def test_a_failure_that_is_no_tests_stays(self):
        self.write_tests(test_flaky=FLAKY)
        self.assertEqual(self.rerun("sh", "-c", '"$@"; exit 7', "sh", *UNITTEST), 7)
        self.write_tests(before="def setUpModule(): count('bad') > 1 or os._exit(9)", test_a="pass")
        self.assertEqual(self.rerun(*UNITTEST), 9)

    def test_coverage_thresholds_are_for_the_whole_suite(self):
        self.write("shop.py", "def buy():\n    pass\ndef sell():\n    pass\n")
        by_plugin = [*PYTEST, *PYTEST_COV[:-1], "--cov=shop", "--cov-fail-under=100"]
        by_script = ["sh", "-ec", f"{COVERAGE} run --source=shop -m unittest; {COVERAGE} report --fail-under=100"]
        for last, is_missed in (("shop.sell()", False), ("pass", True)):
            self.write_tests(before="import shop", test_a="shop.buy()", test_b=FLAKY, test_c=last)
            for command in (by_plugin, by_plugin + ["-x"], by_script):
                with self.subTest(command, is_missed=is_missed):
                    self.assertEqual(bool(self.rerun(*command)), is_missed, self.shown)
                    self.assertEqual(self.named("test_b")["status"], "passed")

    def test_no_rerun_without_the_recorder_or_after_ctrl_c(self):
        self.write_tests(test_a=FLAKY)
        self.assertEqual(self.rerun("env", "PYTHONPATH=", *UNITTEST), 1)
        self.assertIn("--rerun cannot select tests", self.warnings)
        self.write_tests(test_a=FLAKY, test_b="raise KeyboardInterrupt")
        self.assertEqual((self.rerun(*PYTEST), self.times("flaky")), (2, 1))


class Known(CountingCase):
    def setUp(self):
        super().setUp()
        self.write("known", "*test_known\n")

    def excuse(self, *command, before=()):
        return self.report_on(*command, before=["--known", "known", *before])

    def test_the_script_goes_on(self):
        self.write_tests("a.py", test_known="self.fail()")
        for runner in (PYTEST, UNITTEST):
            for body, status in (("pass", 0), ("self.fail()", 1)):
                with self.subTest(runner, body=body):
                    self.write_tests("b.py", test_later=body)
                    self.assertEqual(self.excuse("sh", "-ec", '"$@" a.py; "$@" b.py', "sh", *runner), status)
                    self.assertEqual(list(self.statuses()), ["test_known", "test_later"])
                    self.assertEqual(self.named("test_known")["status"], "failed")

    def test_nothing_else_is_excused(self):
        for known, other, command in (("self.fail()", "self.fail()", UNITTEST), ("os._exit(1)", "pass", UNITTEST),
                                      ("self.fail()", "pass", UNITTEST + ["-f"]),
                                      ("self.fail()", "pass", PYTEST + ["-x"]),
                                      ("self.fail()", "pass", PYTEST + PYTEST_COV + ["--cov-fail-under=100"])):
            with self.subTest(command, known=known, other=other):
                self.write_tests(before="def unused():\n    pass", test_known=known, test_other=other)
                self.assertEqual(self.excuse(*command), 1)

    def test_without_the_recorder_only_the_runner_itself_is_excused(self):
        self.write_tests(test_known="self.fail()")
        self.assertEqual(self.excuse(*UNITTEST, before=["--no-record"]), 0)
        self.assertEqual(self.excuse("sh", "-ec", '"$@"; echo next', "sh", *UNITTEST, before=["--no-record"]), 1)

    def test_a_known_failure_is_not_run_again(self):
        self.write_tests(test_flaky=FLAKY, test_known="self.fail(count('bad'))")
        self.assertEqual((self.excuse(*UNITTEST, before=["--rerun", "2"]), self.times("bad")), (0, 1))
