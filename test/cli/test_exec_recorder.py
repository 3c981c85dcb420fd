"""What the recorder of --exec tells, and that it changes nothing. test/differential has many more kinds of test."""
import os
import re
import subprocess
import sys
from datetime import datetime, timezone

from exec_support import COVERAGE, PYTEST, PYTEST_COV, UNITTEST, XDIST, ExecCase

MIXED = {"test_pass": "pass", "test_fail": "self.assertEqual(5, 9)", "test_skip": "self.skipTest('no tide')"}
MIXED_STATUSES = {"test_pass": "passed", "test_fail": "failed", "test_skip": "skipped"}


class Results(ExecCase):
    def test_dots_are_named_and_timed(self):
        self.write_tests(**{**MIXED, "test_pass": "time.sleep(0.05)"})
        for command in (PYTEST, UNITTEST, PYTEST + XDIST):
            with self.subTest(command):
                self.assertEqual(self.report_on(*command), 1)
                self.assertEqual(self.statuses(), MIXED_STATUSES)
                self.assertGreaterEqual(self.named("test_pass")["duration"], 0.05)
                self.assertEqual(self.named("test_skip")["message"], "no tide")
                self.assertEqual([self.named("test_fail")[key] for key in ("exception", "message", "file_line")],
                                 ["AssertionError", "5 != 9", 7])
                self.assertEqual(([run["state"] for run in self.report()[0]], self.warnings), (["verified"], ""))

    def test_a_failure_before_a_crash_keeps_its_traceback(self):
        self.write_tests(test_a="self.assertEqual(5, 9)", test_b="os._exit(0)", test_c="pass")
        for runner in (PYTEST, UNITTEST):
            with self.subTest(runner):
                self.assertEqual(self.report_on(*runner, before=["--check"]), 1)
                self.assertEqual(self.statuses(), {"test_a": "failed", "test_b": "error"})
                self.assertIn("self.assertEqual(5, 9)", self.named("test_a")["details"])

    def test_ids_start_from_the_folder_of_the_command_and_classnames_from_the_root(self):
        self.write("shop/pytest.ini", "")
        self.write_tests("shop/test_x.py", test_a="pass")
        self.report_on(*PYTEST, "shop")
        self.assertEqual([self.named("test_a")[key] for key in ("id", "classname")],
                         ["shop/test_x.py::T::test_a", "test_x.T"])

    def test_any_text_is_carried(self):
        self.write_tests(test_a=r"self.fail('größe \0 \udcff %s')", test_b="pass")
        self.report_on(*UNITTEST)
        self.assertEqual((self.named("test_a")["message"], len(self.statuses())), ("größe \ufffd \\udcff %s", 2))

    def test_properties_of_a_test_and_of_the_build(self):
        self.write("test_x.py", "def test_a(record_property): record_property('ticket', 17)\n")
        self.environment.update(GITHUB_SHA="abc123", GITHUB_HEAD_REF="", GITHUB_REF_NAME="main", GITHUB_RUN_ID="7")
        start = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        self.report_on(*PYTEST, before=["-p", "build=mine"])
        (run,), (test,) = self.report()
        self.assertEqual(test["properties"], {"ticket": "17"})
        self.assertEqual(run["properties"], {"commit": "abc123", "branch": "main", "build": "mine"})
        self.assertGreaterEqual(run["started"], start)

    def test_a_fixture_and_its_cleanup_are_one_result(self):
        self.write("test_x.py", "import unittest\nclass T(unittest.TestCase):\n"
                                "    @classmethod\n    def setUpClass(cls):\n"
                                "        cls.addClassCleanup(int, 'cleanup')\n        raise OSError('fixture')\n"
                                "    def test_a(self): pass\n")
        self.report_on(*UNITTEST)
        (run,), (test,) = self.report()
        self.assertEqual((run["state"], test["id"], test["message"]), ("verified", "test_x.T.setUpClass", "fixture"))
        self.assertRegex(test["details"], r"(?s)OSError: fixture.*ValueError")

    def test_a_file_that_cannot_be_collected_twice_is_one_result(self):
        self.write("test_x.py", "import missing\n")
        self.report_on(*PYTEST, "--doctest-modules")
        (run,), (test,) = self.report()
        self.assertEqual((run["state"], test["id"], test["status"]), ("verified", "test_x.py", "error"))

    def test_the_output_of_a_subtest_is_kept_with_that_of_its_test(self):
        self.write("test_x.py", "def test_a(subtests):\n    print('outer')\n"
                                "    with subtests.test():\n        print('inner')\n        assert 0\n")
        self.report_on(*PYTEST, "-p", "pytest_subtests")
        self.assertRegex(self.named("test_a")["output"], r"(?s)inner.*outer")

    def test_pytest_exit(self):
        for status, outcome, verdict in ((0, "skipped", 0), (3, "error", 1)):
            with self.subTest(status):
                self.write("test_x.py", "import pytest\ndef test_a(): pass\n"
                                        f"def test_b(): pytest.exit('ab', {status})\n")
                self.assertEqual(self.report_on(*PYTEST, before=["--check"]), verdict)
                self.assertEqual(self.statuses(), {"test_a": "passed", "test_b": outcome})

    def test_pytest_exit_before_any_test(self):
        for status, state in ((0, "verified"), (3, "incomplete")):
            with self.subTest(status):
                self.write("conftest.py", f"import pytest\ndef pytest_sessionstart(): pytest.exit('ab', {status})\n")
                self.assertEqual(self.report_on(*PYTEST), status)
                self.assertEqual([run["state"] for run in self.report()[0]], [state])

    def test_a_command_without_a_run_leaves_its_last_lines(self):
        self.report_on("sh", "-c", r"seq 100; printf '\033[31mno settings\033[0m\n'; exit 1")
        self.assertRegex(self.report()[0][0]["failure"]["details"], r"^72\n(\d+\n)+no settings$")
        self.run_command("--no-tee", "-f", "brief", "--exec", "sh", "-c", "seq 100; exit 1")
        self.assertEqual(self.shown.splitlines()[:-1], ["run 1 (testglean): the command exited with status 1",
                                                        *(f"    {number}" for number in range(91, 101))])

    def test_django_in_one_process_and_in_two(self):
        self.write("settings.py", "SECRET_KEY = 'x'\n")
        self.write_tests(test_nap="time.sleep(0.05)")
        self.write_tests("test_y.py", test_skip=MIXED["test_skip"])
        for processes in ("1", "2"):
            with self.subTest(processes):
                self.report_on(sys.executable, "-m", "django", "test", "--settings=settings", "--parallel", processes)
                self.assertEqual(self.statuses(), {"test_nap": "passed", "test_skip": "skipped"}, self.shown)
                self.assertGreaterEqual(self.named("test_nap")["duration"], 0.05)

    def test_envs_of_tox_in_parallel_and_of_nox(self):
        self.write_tests(test_a="pass")
        self.write("tox.ini", "[tox]\nskipsdist = true\nenvlist = one, two\n[testenv]\nsetenv = PYTHONPATH = src\n"
                              "list_dependencies_command = python -V\ncommands = python -m unittest\n")
        self.write("noxfile.py", "import nox, sys\n" + "".join(
            f"@nox.session(venv_backend='none')\ndef {name}(session): session.run(sys.executable, '-m', 'unittest')\n"
            for name in ("one", "two")))
        self.environment["VIRTUALENV_NO_SEED"] = "1"
        for command in (["tox", "-p", "all"], ["nox"]):
            with self.subTest(command):
                self.assertEqual(self.report_on(sys.executable, "-m", *command), 0, self.shown)
                self.assertCountEqual([(test["env"], test["name"]) for test in self.report()[1]],
                                      [("one", "test_a"), ("two", "test_a")])


class NothingChanges(ExecCase):
    def assert_console_is_the_same(self, *command):
        self.report_on(*command)
        plain = subprocess.run(command, cwd=self.folder, env={**self.environment, "PYTHONUNBUFFERED": "1"},
                               stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
        self.assertEqual(*(re.sub(r"\d+\.\d+s( \(.*\))?|=+", "", text) for text in (self.shown, plain)))

    def test_the_console(self):
        self.write_tests(**MIXED, test_warn="import warnings; warnings.warn('old', stacklevel=2)")
        for runner in (PYTEST, UNITTEST):
            with self.subTest(runner):
                self.assert_console_is_the_same(*runner)

    def test_coverage_does_not_measure_the_recorder(self):
        self.write_tests(test_a="pass")
        self.write(".coveragerc", "[run]\nomit = */*-packages/*\n")
        self.assert_console_is_the_same(*PYTEST, *PYTEST_COV)
        self.assert_console_is_the_same("sh", "-c", f"{COVERAGE} run --branch -m unittest; {COVERAGE} report")
        self.assertIn("test_x.py", self.shown)

    def test_the_environment_and_a_sitecustomize_of_the_users(self):
        self.write("site/sitecustomize.py", "import os\nos.environ['OWN_SITE'] = 'ran'\n")
        self.environment.update(PYTHONPATH="site", TMPDIR=str(self.folder))
        self.write_tests(before="at_import = dict(os.environ)",
                         test_path="assert (at_import['PYTHONPATH'], at_import['OWN_SITE']) == ('site', 'ran')",
                         test_rest="assert not [name for name in os.environ if name.startswith('TESTGLEAN_')]",
                         test_imports=f"assert not [p for p in sys.path if p.startswith('{self.folder}/testglean-')]")
        for command in (PYTEST, UNITTEST, PYTEST + XDIST):
            with self.subTest(command):
                self.assertEqual((self.report_on(*command), len(self.statuses())), (0, 3), self.shown)
                self.assertEqual(list(self.folder.glob("testglean-*")), [])

    def test_a_run_that_a_test_starts_is_no_result(self):
        self.write_tests("inner.py", test_inner="self.fail()")
        self.write_tests(test_child="subprocess.run([sys.executable, '-m', 'unittest', '-v', 'inner'])",
                         test_here="unittest.main('inner', argv=['inner', '-v'], exit=False)")
        for command in (PYTEST + ["-s"], UNITTEST):
            with self.subTest(command):
                self.assertEqual(self.report_on(*command, before=["--check"]), 0)
                self.assertEqual(self.statuses(), {"test_child": "passed", "test_here": "passed"})

    def test_nor_is_it_under_a_runner_that_is_not_recorded(self):
        self.write_tests("inner.py", test_inner="self.fail()")
        self.write_tests(before="import io, inner",
                         test_child="subprocess.run([sys.executable, '-m', 'unittest', 'inner'], capture_output=True)",
                         test_here="unittest.TextTestRunner(io.StringIO()).run(inner.T('test_inner'))")
        self.report_on(sys.executable, "-c", "import unittest; result = unittest.TestResult(); "
                                             "print(unittest.defaultTestLoader.discover('.').run(result))")
        self.assertIn("run=2 errors=0 failures=0", self.shown)
        self.assertEqual(self.statuses(), {})

    def test_pytester(self):
        self.write("test_x.py", "import pytest\n@pytest.mark.parametrize('way', ['inprocess', 'subprocess'])\n"
                                "def test_a(pytester, way):\n    pytester.makepyfile('def test_inner(): assert 0')\n"
                                "    getattr(pytester, 'runpytest_' + way)().assert_outcomes(failed=1)\n")
        self.assertEqual(self.report_on(*PYTEST, "-p", "pytester", "-rA", before=["--check"]), 0)
        self.assertEqual(self.statuses(), {"test_a[inprocess]": "passed", "test_a[subprocess]": "passed"})

    def test_tests_that_close_files_fork_and_replace_the_clock(self):
        self.write_tests(test_a="os.closerange(3, 99); os.open('mine', os.O_WRONLY | os.O_CREAT)",
                         test_b="time.perf_counter = os.write = None", test_c="os.fork() or self.fail(); os.wait()")
        self.report_on(*UNITTEST)
        self.assertEqual(self.statuses(), {"test_a": "passed", "test_b": "passed", "test_c": "passed"})
        self.assertEqual((self.folder / "mine").read_text(), "")


class ReadFromText(ExecCase):
    def assert_read_from_text(self, *command, before=()):
        self.assertEqual(self.report_on(*command, before=before), 1)
        self.assertEqual(self.statuses(), {"test_fail": "failed"})
        self.assertEqual([(run["state"], run["unnamed"]) for run in self.report()[0]], [("verified", 2)])

    def test_out_of_reach(self):
        self.write_tests(**MIXED)
        self.assert_read_from_text(*UNITTEST, before=["--no-record"])
        self.assert_read_from_text(sys.executable, "-E", "-B", "-m", "unittest")
        self.assert_read_from_text("env", "PYTHONPATH=src", *UNITTEST)

    def test_without_a_temporary_folder(self):
        self.write_tests(**MIXED)
        self.environment["TMPDIR"] = os.devnull
        self.assert_read_from_text(*UNITTEST)
        self.assertIn("warning: the recorder cannot write", self.warnings)

    def test_when_the_notes_do_not_fit(self):
        self.write_tests(**{**MIXED, "test_pass": "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1))"})
        self.assert_read_from_text(*UNITTEST)
        self.assertIn("warning: the recorder could not write", self.warnings)

    def test_recorded_runs_and_others_keep_their_order(self):
        for name in "abc":
            self.write_tests(f"{name}.py", **{f"test_{name}": "pass"})
        self.report_on("sh", "-c", '"$@" a; PYTHONPATH= "$@" -v b; "$@" -v c', "sh", *UNITTEST)
        self.assertEqual([(test["run"], test["name"]) for test in self.report()[1]],
                         [(1, "test_a"), (2, "test_b"), (3, "test_c")])
