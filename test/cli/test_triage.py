"""--by, --columns, brief, --max-bytes and --env, and the examples of testglean-triage(7)."""
import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import unittest

from awkward import KILLED_LOG, import_error_log, rows, stored_run, unittest_log
from support import BINARY, ROOT, SAMPLES, FolderCase, testglean

MANUAL = (ROOT / "man/testglean-triage.7").read_text().replace("\\e", "\\")
CONFTEST = {"name": "never started", "status": "error", "exception": "ModuleNotFoundError", "file": "conftest.py",
            "file_line": 3, "message": "No module named 'imp'",
            "details": "conftest.py:3: in <module>\n    import imp\nE   ModuleNotFoundError: No module named 'imp'"}
NEVER_STARTED = stored_run(state="unverified", failure=CONFTEST, note="pytest could not load conftest.py")
DEAD_BUILD = """\
Traceback (most recent call last):
  File "setup.py", line 3, in <module>
    import imp
ModuleNotFoundError: No module named 'imp'
error: Bad exit status from /var/tmp/rpm-tmp.1 (%build)
"""
SHOP = """\
def price(number):
    return lookup(f"item {number}")
def lookup(name):
    try:
        return {}[name]
    except KeyError:
        raise LookupError("no such product")
"""
TEST_PRICES = """\
import pytest
import shop
@pytest.mark.parametrize("number", range(40))
def test_price(number):
    assert shop.price(number) > 0
def test_module():
    assert shop.price
"""


class Manual(FolderCase):
    def test_each_example_prints_what_is_shown(self):
        after, before = ((SAMPLES / f"change/{name}/pytest.log").read_text() for name in ("after", "before"))
        files = {"ci.log": after, "evaluation/shop-1.log": after, "evaluation/shop-12.log": before,
                 "rebuild/alder.log": import_error_log("test_bark"), "rebuild/birch.log": DEAD_BUILD,
                 "rebuild/cedar.log": "E: Unable to locate package python3-nose\n",
                 "rebuild/elm.log": unittest_log([("m.C.test_a", "passed", "")]),
                 "shop.py": SHOP, "test_prices.py": TEST_PRICES}
        self.write("pytest", f'#!/bin/sh\nPYTEST_DISABLE_PLUGIN_AUTOLOAD=1 exec "{sys.executable}" -m pytest "$@"\n'
                   ).chmod(0o755)
        for name, text in files.items():
            self.write(name, text)
        (self.folder / "testglean").symlink_to(BINARY)
        blocks = re.findall(r"^\.Bd -literal\n(.*?)^\.Ed", MANUAL, re.M | re.S)
        steps = [step for block in blocks for step in re.findall(r"^\$ (.*)\n((?:[^$\n].*\n|\n)*)", block, re.M)]
        self.assertGreater(len(steps), 10)
        for command, shown in steps:
            if command.startswith("cat "):
                self.write(command[4:], shown)
            done = subprocess.run(["sh", "-c", command], cwd=self.folder, text=True, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, env={**os.environ, "PATH": f".:{os.environ['PATH']}"})
            self.assertEqual(done.stdout, shown, command)


class Rows(FolderCase):
    def test_every_input_has_a_row(self):
        self.write("logs/a.log", KILLED_LOG + (SAMPLES / "pytest-dots.log").read_text())
        self.write("logs/b.log", "make: *** [all] Error 2\n")
        self.write("logs/c.log", "-" * 70 + "\nRan 0 tests in 0.000s\n\nNO TESTS RAN\n")
        found = rows("--by", "log", "logs", "absent.log", cwd=self.folder)
        self.assertEqual([(row["source"], row["verdict"], row["state"]) for row in found],
                         [("logs/a.log", "failed", "incomplete"), ("logs/b.log", "unknown", None),
                          ("logs/c.log", "empty", "verified"), ("absent.log", "unreadable", "unverified")])

    def test_unnamed_tests_count_under_their_status(self):
        log = "..sx.\n" + "-" * 70 + "\nRan 5 tests in 0.001s\n\nOK (skipped=1, expected failures=1)\n"
        row, = rows("--by", "log", stdin=log)
        self.assertEqual([row[key] for key in ("passed", "skipped", "xfailed", "unnamed")], [3, 1, 1, 5])
        for name in ("summary", "markdown", "github", "brief"):
            self.assertIn("Passed: 3 passed, 1 skipped, 1 xfailed", testglean("-f", name, stdin=log).stdout)

    def test_unnamed_tests_get_one_warning(self):
        log = SAMPLES / "unittest-dots.log"
        for command in ([log, log], ["diff", log, log], ["history", log, log]):
            self.assertRegex(testglean(*command).stderr, r"\A[^\n]* not named in the log.* with -v to name them\n\Z")
        verbose = ("test_a (m.A) ... ok\nskipped 'no disk'\n\n" + "-" * 70
                   + "\nRan 1 test in 0.001s\n\nOK (skipped=1)\n")
        self.assertRegex(testglean(stdin=verbose).stderr, r"1 test is counted but not named in the log\n\Z")

    def test_a_failed_import_is_one_cause_however_it_is_reported(self):
        self.write("a", import_error_log("test_x"))
        self.write("b", unittest_log([("m.C.test_a", "error", "x")]).replace(
            "OSError: x", "ModuleNotFoundError: No module named 'imp'"))
        self.write("c.jsonl", NEVER_STARTED.replace("ci.log", "c"))
        inputs = ["a", "b", "c.jsonl"]
        self.assertEqual(rows("--by", "cause", *inputs, cwd=self.folder),
                         [{"type": "cause", "cause": "ModuleNotFoundError: No module named 'imp'", "tests": 2,
                           "runs": 1, "sources": ["a", "b", "c"]}])
        for by in ("cause", "log"):
            self.assertIn("3 logs: No module named 'imp': a, b, c\n",
                          testglean("--by", by, "-f", "summary", *inputs, cwd=self.folder).stdout)

    def test_a_selection_narrows_the_causes_and_not_the_counts(self):
        log = unittest_log([("m.C.test_a", "error", "no disk"), ("m.C.test_b", "error", "no net")])
        self.assertEqual([row["cause"] for row in rows("--by", "cause", "--match", "test_b", stdin=log)],
                         ["OSError: no net"])
        self.assertEqual(rows("--by", "log", "--status", "passed", stdin=log)[0]["error"], 2)

    def test_other_formats_keep_their_tests(self):
        junit = self.folder / "junit.xml"
        testglean("--by", "log", "-o", junit, "-o", self.folder / "logs.csv", SAMPLES / "pytest.log")
        self.assertEqual(junit.read_text(), testglean(SAMPLES / "pytest.log").stdout)

    def test_every_key_can_be_a_column(self):
        log = SAMPLES / "pytest.log"
        for by in ("test", "run", "log", "cause"):
            records = [record for record in rows("--by", by, log) if record["type"] == by]
            refusal = testglean("--by", by, "--columns", "nothing", log).stderr
            self.assertEqual(set(re.search(r" has ([\w,]+)", refusal)[1].split(",")) - set(records[0]),
                             {"runner", "state", "note"} if by == "test" else set())
            table = testglean("--by", by, "-f", "csv", "--columns", ",".join(records[0]), log).stdout
            for record, row in zip(records, list(csv.DictReader(io.StringIO(table))), strict=True):
                for key, value in record.items():
                    if not isinstance(value, str):
                        self.assertEqual(json.loads(row[key] or "null"), value, key)
                    elif value.isprintable():
                        self.assertEqual(row[key], value)

    def test_the_default_columns_can_be_asked_for(self):
        table = testglean("-f", "csv", SAMPLES / "pytest.log").stdout
        header = table.split("\n")[0]
        self.assertEqual(testglean("-f", "csv", "--columns", header, SAMPLES / "pytest.log").stdout, table)

    def test_a_column_of_another_kind_of_row_is_refused(self):
        done = testglean("-f", "csv", "--columns", "id,verdict", SAMPLES / "pytest.log")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn('under --by test a row has no "verdict"', done.stderr)


class Runs(unittest.TestCase):
    ENVS = (stored_run(1, env="py311", tests={"test_a": "failed", "test_b": "failed"})
            + stored_run(2, env="py312", tests={"test_a": "passed", "test_b": "failed"}))

    def test_a_test_is_listed_once_with_its_envs(self):
        for name in ("summary", "markdown", "github", "brief"):
            report = testglean("-f", name, stdin=self.ENVS).stdout
            self.assertEqual(report.count("fails in py311, not in py312"), 1, name)
            self.assertEqual(report.count("fails in py311 and py312"), 1, name)
            self.assertEqual(report.count("test_b"), 1, name)

    def test_env_selects_runs_and_leaves_the_exit_status(self):
        log = self.ENVS + stored_run(3, env="docs", tests={"test_c": "passed"})
        for by in ("test", "run"):
            self.assertEqual({row["env"] for row in rows("--by", by, "--env", "docs", "--env", "py312", stdin=log)},
                             {"docs", "py312"})
        done = testglean("--env", "docs", "--env", "py3", "--check", stdin=log)
        self.assertEqual((done.returncode, done.stderr), (1, "testglean: --env: warning: no run has the env py3\n"))

    def test_a_runs_failure_shows_beside_a_red_test(self):
        log = stored_run(failure=CONFTEST, note="pytest could not load conftest.py", tests={"test_a": "failed"})
        for name, *by in (["summary"], ["markdown"], ["github"], ["brief"], ["jsonl"], ["csv", "--by", "run"],
                          ["csv", "--by", "log"], ["summary", "--by", "run"], ["markdown", "--by", "log"]):
            report = testglean("-f", name, *by, stdin=log).stdout
            self.assertIn("No module named 'imp'", report, name)
            self.assertIn("could not load conftest.py", report, name)
            if not by and name != "summary":
                self.assertIn("import imp", report, name)

    def test_a_dead_runs_note_shows_beside_a_red_test(self):
        log = stored_run(state="incomplete", note="its dots showed 3 failures", tests={"test_a": "error"})
        for name in ("summary", "markdown", "github", "brief"):
            self.assertIn("its dots showed 3 failures", testglean("-f", name, stdin=log).stdout, name)

    def test_check_fails_if_no_test_ran_in_any_input(self):
        empty = stored_run()
        done = testglean("--check", stdin=empty)
        self.assertEqual(done.returncode, 1)
        self.assertIn("no test ran", done.stderr)
        self.assertEqual(testglean(stdin=empty).returncode, 0)
        self.assertEqual(testglean("--check", "--allow-empty", stdin=empty).returncode, 0)
        self.assertEqual(testglean("--check", "--allow-empty", stdin=NEVER_STARTED).returncode, 1)
        self.assertEqual(testglean("--check", stdin=empty + stored_run(2, tests={"test_a": "passed"})).returncode, 0)


class Brief(FolderCase):
    def test_it_shows_the_statement_the_comparison_and_where_it_was_raised(self):
        raised = 'library.py, line 14: return {"978-0": "A1", "978-3": "B2"}[isbn[:5]]\n'
        statement = "KeyError: '978-2'\n    self.assertEqual(library.shelf_of(\"978-2-07\"), \"C3\")\n    raised in "
        self.assertIn(statement + "/src/library/" + raised, testglean("-f", "brief", SAMPLES / "unittest.log").stdout)
        report = testglean("-f", "brief", SAMPLES / "pytest.log").stdout
        self.assertIn(statement + raised, report)
        self.assertIn("\n    assert \" \" not in query\n      ' ' is contained here:\n        a - b\n", report)

    def test_it_looks_behind_a_failed_import(self):
        self.assertIn("test_x: ModuleNotFoundError: No module named 'imp'\n    import imp\n",
                      testglean("-f", "brief", stdin=import_error_log("test_x")).stdout)

    @unittest.skipUnless(shutil.which("vim"), "needs vim")
    def test_vim_jumps_to_each_failure(self):
        shutil.copytree(SAMPLES / "suite", self.folder, dirs_exist_ok=True)
        awkward = unittest_log([("m.C.test_a", "error", '"a.py" 7: b.py:1:2: c')]).replace("buy()", "x[1:2:3]")
        setting = re.search(r"^\.Dl :(set errorformat.*)", MANUAL, re.M)[1]
        places = ["tests/check_search.py:18", "tests/check_search.py:12"]
        places += [f"tests/test_loans.py:{line}" for line in (17, 22, 35, 50)]
        for command, more in (("set errorformat&", ""), (setting, awkward)):
            self.write("tests/test_shop.py", "\n" * 20)
            testglean("-o", "brief:errors", stdin=(SAMPLES / "pytest.log").read_text() + more, cwd=self.folder)
            subprocess.run(["vim", "-es", "-u", "NONE", "-i", "NONE", "-N", "-n",
                            "-c", command, "-c", "cgetfile errors",
                            "-c", "let g:seen = [] | silent! cdo call add(g:seen, expand('%') . ':' . line('.'))",
                            "-c", "call writefile(g:seen, 'seen') | qall!"],
                           cwd=self.folder, stdin=subprocess.DEVNULL, check=True, timeout=60)
            self.assertCountEqual((self.folder / "seen").read_text().split(),
                                  places + ["tests/test_shop.py:12"] * bool(more))


class Size(unittest.TestCase):
    CAUSES = ["no disk", "no net", "no é"]
    LOG = unittest_log([(f"m.C.test_{number}", "error", cause)
                        for number, cause in enumerate(["no disk"] * 30 + CAUSES * 2)])

    def test_no_cause_has_a_second_failure_before_each_has_one(self):
        for name in ("brief", "markdown"):
            whole = testglean("-f", name, stdin=self.LOG).stdout
            size = len(whole.encode())
            for most in (1, 5, 40, *range(100, 1300, 97), size - 1):
                with self.subTest(f"{name} {most}"):
                    report = testglean("-f", name, "--max-bytes", most, stdin=self.LOG).stdout
                    self.assertLessEqual(len(report.encode()), most)
                    self.assertLessEqual(report.count("m.C.test_"), sum(cause in report for cause in self.CAUSES)
                                         if "no é" not in report else 36)
                    if 250 < most < size:
                        self.assertIn("Left out", report)
                        self.assertIn("Failed: 36 errors", report)
            self.assertEqual(testglean("-f", name, "--max-bytes", size, stdin=self.LOG).stdout, whole)

    def test_rows_are_fitted_too(self):
        report = testglean("-f", "markdown", "--by", "log", "--max-bytes", "1K", SAMPLES / "change").stdout
        self.assertLessEqual(len(report.encode()), 1024)
        self.assertRegex(report, r"Left out to keep this short: \d+ rows")

    def test_a_long_message_is_cut_in_a_pipe(self):
        log = unittest_log([("m.C.test_a", "error", "word " * 1000), ("m.C.test_b", "skipped", "word " * 1000)])
        for name in ("summary", "markdown", "brief"):
            self.assertLess(max(map(len, testglean("-f", name, stdin=log).stdout.split("\n"))), 600, name)
