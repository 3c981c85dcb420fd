"""testglean diff, mostly on the recorded runs of samples/change."""
import csv
import io
import itertools
import json
import shutil

from change import AFTER, BEFORE, SuiteCase, stored_run, verbose_log
from support import testglean

OLD, NEW = BEFORE / "unittest-3.10.log", AFTER / "unittest-3.13.log"
CHANGES = {"test_total": "newly_failing", "test_discount": "fixed", "test_currencies": "still_failing",
           "test_voucher": "added", "test_unknown_item": "vanished", "test_dollars": "newly_skipped"}


def diff(old, new, *options):
    """The exit status, and the change of each test by name; None names a change that is about a run."""
    done = testglean("diff", "-f", "jsonl", *options, old, new)
    return done.returncode, {row["name"]: row["change"] for row in map(json.loads, done.stdout.splitlines())}


class Changes(SuiteCase):
    def test_every_kind_of_change(self):
        self.assertEqual(diff(BEFORE / "pytest.log", AFTER / "pytest.log"),
                         (1, {**CHANGES, "test_search": "much_slower"}))

    def test_any_runner_version_or_report_compares_with_any_other(self):
        for old, new in itertools.product(BEFORE.iterdir(), [NEW, AFTER / "pytest.log", *AFTER.glob("*.xml")]):
            with self.subTest(old=old.name, new=new.name):
                status, changes = diff(old, new)
                self.assertIn(changes.pop("test_search", None), (None, "much_slower"))
                self.assertEqual((status, changes), (1, CHANGES))

    def test_an_input_may_be_a_folder_an_archive_or_standard_input(self):
        self.write("old/job.log", OLD.read_bytes())
        archive = shutil.make_archive(self.folder / "old", "zip", self.folder / "old")
        self.assertEqual(diff(self.folder / "old", NEW), (1, CHANGES))
        self.assertEqual(diff(archive, NEW), (1, CHANGES))
        piped = testglean("diff", "-f", "ids", OLD, "-", stdin=NEW.read_bytes())
        self.assertEqual(piped.stdout, "tests.test_shop.TestCart.test_total\n")

    def test_a_later_pass_hides_no_failure_unless_it_is_a_retry(self):
        green, mixed = self.write("a", PASS + PASS), self.write("b", FAIL + PASS)
        self.assertEqual(diff(green, mixed), (1, {"test_a": "newly_failing"}))
        retried = self.write("c", stored_run(FAIL) + stored_run(PASS, run=2, retry=True))
        self.assertEqual(diff(green, retried), (0, {}))

    def test_a_known_failure_is_no_regression(self):
        status, changes = diff(OLD, NEW, "--known", self.write("known.txt", "*.test_total\n"))
        self.assertEqual((status, changes), (0, {**CHANGES, "test_total": "known_failure"}))

    def test_a_failure_that_the_orchestrator_ignores_is_neither_a_regression_nor_a_fix(self):
        ignored = self.write("ignored", stored_run(FAIL, ignored=True))
        self.assertEqual(diff(self.write("a", PASS), ignored), (0, {"test_a": "known_failure"}))
        self.assertEqual(diff(self.write("b", FAIL), ignored), (0, {"test_a": "still_failing"}))

    def test_a_run_in_doubt_is_unknown_beside_old_failures_too(self):
        cut = self.write("cut", stored_run(FAIL, doubt="the log was cut"))
        self.assertEqual(diff(self.write("a", FAIL), cut), (4, {None: "unknown_run", "test_a": "still_failing"}))
        self.assertIn("Unknown: 1 run in doubt", testglean("diff", self.folder / "a", cut).stdout)

    def test_an_added_test_that_fails_is_a_regression(self):
        old, new = self.write("a", verbose_log(test_a="ok")), self.write("b", verbose_log(test_a="ok", test_b="FAIL"))
        self.assertEqual(diff(old, new), (1, {"test_b": "newly_failing"}))

    def test_a_stored_report_or_its_failures_may_be_the_baseline(self):
        for selection in [], ["--status", "failed,error"]:
            known = self.write("known.jsonl", testglean("-f", "jsonl", *selection, OLD).stdout)
            self.assertEqual(diff(known, BEFORE / "unittest-3.13.log")[0], 0)
            self.assertEqual(diff(known, NEW)[0], 1)

    def test_selection_changes_the_list_and_not_the_exit_status(self):
        self.assertEqual(diff(OLD, NEW, "--match", "discount"), (1, {"test_discount": "fixed"}))
        self.assertEqual(diff(OLD, NEW, "--status", "skipped"), (1, {"test_dollars": "newly_skipped"}))
        self.assertEqual(diff(OLD, AFTER / "killed.log", "--match", "nothing"), (1, {None: "incomplete_run"}))
        self.assertEqual(diff(BEFORE / "pytest.xml", AFTER / "pytest.xml", "--slowest", "1"),
                         (1, {"test_search": "much_slower"}))


PASS, FAIL = verbose_log(test_a="ok"), verbose_log(test_a="FAIL")


class Identity(SuiteCase):
    def changes(self, old, new):
        """Each change with its env, or else with its log's path. Folders must compare as their stored reports do."""
        for name, logs in ("old", old), ("new", new):
            shutil.rmtree(self.folder / name, ignore_errors=True)
            for path, log in logs.items():
                self.write(f"{name}/{path}", log)
        done = testglean("diff", "-f", "jsonl", "old", "new", cwd=self.folder)
        found = [(row["change"], row["env"] or row["source"]) for row in map(json.loads, done.stdout.splitlines())]
        for extension in ["jsonl", "xml"] if len(old) > 1 else ["jsonl"]:  # JUnit does not name its only log
            testglean("-o", f"old.{extension}", "old", cwd=self.folder)
            again = testglean("diff", "-f", "jsonl", f"old.{extension}", "new", cwd=self.folder)
            self.assertEqual([row["change"] for row in map(json.loads, again.stdout.splitlines())],
                             [change for change, _ in found])
        kinds = {change for change, _ in found}
        self.assertEqual(done.returncode, 1 if "newly_failing" in kinds else 4 if "missing_log" in kinds else 0)
        return found

    @staticmethod
    def tox(*runs):
        return {"tox.log": "".join(stored_run(log, env=env, run=n) for n, (env, log) in enumerate(runs, 1))}

    def test_each_env_is_compared_with_itself(self):
        self.assertEqual(self.changes(self.tox(("py311", PASS), ("py312", FAIL)),
                                      self.tox(("py311", FAIL), ("py312", PASS))),
                         [("newly_failing", "py311"), ("fixed", "py312")])
        for name in "summary", "markdown":
            self.assertIn("m.C.test_a in py311", testglean("diff", "-f", name, "old", "new", cwd=self.folder).stdout)

    def test_env_selects_what_is_compared(self):
        new = self.write("new", self.tox(("a", FAIL), ("b", PASS))["tox.log"])
        for old in self.tox(("a", PASS), ("b", PASS))["tox.log"], PASS:
            self.assertEqual([diff(self.write("old", old), new, "--env", env) for env in "abc"],
                             [(1, {"test_a": "newly_failing"}), (0, {}), (2, {})])

    def test_two_tests_of_one_run_with_one_name_count_as_their_worst(self):
        twins = verbose_log(test_a="FAIL", test_b="ok").replace("test_b", "test_a")
        self.assertEqual(self.changes({"log": PASS}, {"log": twins}), [("newly_failing", "new/log")])

    def test_against_a_report_without_envs_the_worst_env_counts(self):
        both = self.tox(("a", FAIL), ("b", PASS))
        self.assertEqual(self.changes({"log": FAIL}, both), [("still_failing", "a")])
        self.assertEqual(self.changes({"log": PASS}, both), [("newly_failing", "a")])
        self.assertEqual(self.changes({"log": PASS}, self.tox(("a", FAIL), ("b", PASS), ("a", PASS))),
                         [("newly_failing", "a")])

    def test_logs_with_one_path_are_compared_with_each_other(self):
        self.assertEqual(self.changes({"a/log": FAIL, "b/log": PASS}, {"a/log": FAIL, "b/log": FAIL}),
                         [("newly_failing", "new/b/log"), ("still_failing", "new/a/log")])

    def test_paths_pair_when_one_folder_lacks_some(self):
        self.assertEqual(self.changes({"a/log": FAIL, "b/log": PASS, "log": FAIL}, {"b/log": FAIL}),
                         [("missing_log", "old/a/log"), ("missing_log", "old/log"), ("newly_failing", "new/b/log"),
                          ("vanished", "old/a/log")])
        self.assertEqual(self.changes({"a/log": FAIL}, {"a/log": FAIL, "b/log": FAIL}),
                         [("newly_failing", "new/b/log"), ("still_failing", "new/a/log")])

    def test_other_logs_count_as_their_worst(self):
        self.assertEqual(self.changes({"1": PASS, "2": PASS}, {"3": FAIL, "4": PASS}), [("newly_failing", "new/3")])
        self.assertEqual(self.changes({"1": PASS, "2": FAIL}, {"3": PASS, "4": PASS}), [("fixed", "new/3")])

    def test_a_test_may_move_to_another_shard_but_not_among_dots(self):
        other = verbose_log(test_b="ok")
        self.assertEqual(self.changes({"1": FAIL, "2": other}, {"1": other, "2": FAIL}), [("still_failing", "new/2")])
        dots = PASS.replace("test_a (m.C.test_a) ... ok\n", ".")
        self.assertEqual(self.changes({"1": FAIL, "2": dots}, {"1": dots, "2": FAIL}),
                         [("newly_failing", "new/2"), ("not_seen", "old/1")])

    def test_a_log_that_lost_its_run_removes_nothing(self):
        self.assertEqual(self.changes({"a": FAIL, "b": PASS}, {"a": "no compiler\n", "b": PASS}),
                         [("missing_log", "old/a"), ("not_seen", "old/a")])

    def test_a_shard_is_missing_only_along_with_its_tests(self):
        other, both = verbose_log(test_b="ok"), verbose_log(test_a="ok", test_b="ok")
        dots = PASS.replace("test_a (m.C.test_a) ... ok\n", ".")
        self.assertEqual(self.changes({"1": PASS, "2": other}, {"1": PASS}),
                         [("missing_log", "old/2"), ("vanished", "old/2")])
        self.assertEqual(self.changes({"1": PASS, "2": other}, {"1": both}), [])
        self.assertEqual(self.changes({"1": dots, "2": dots}, {"1": dots}), [("missing_log", "old/2")])
        self.assertEqual(self.changes({"1": dots, "2": dots}, {"3": dots, "4": dots}), [])

    def test_reports_that_were_all_made_from_pipes_pair_by_their_own_paths(self):
        passing, failing, other = (stored_run(log) for log in (PASS, FAIL, verbose_log(test_b="ok")))
        for name, text in {"old/linux": passing, "old/mac": failing, "old/2": other, "new/linux": failing,
                           "new/mac": failing, "joined": passing + other, "one": other}.items():
            self.write(f"{name}.jsonl", text)
        found = testglean("diff", "-f", "csv", "old", "new", cwd=self.folder).stdout
        self.assertRegex(found, r"missing_log,.*,old/2.jsonl,,\nnewly_failing,m.C.test_a,.*\nstill_failing,m.C.test_a")
        self.assertEqual(diff(self.folder / "joined.jsonl", self.folder / "one.jsonl")[0], 4)

    def test_a_job_of_one_log_is_a_shard_too(self):
        other = verbose_log(test_b="ok")
        self.assertEqual(self.changes(self.tox(("1", PASS), ("2", other)), self.tox(("1", PASS))),
                         [("missing_log", "2"), ("vanished", "2")])
        self.assertEqual(self.changes(self.tox(("py38", PASS), ("py312", PASS)), self.tox(("py312", PASS))),
                         [("vanished", "py38")])
        self.assertEqual(self.changes(self.tox(("a1", FAIL), ("a2", other), ("b1", FAIL), ("b2", other)),
                                      self.tox(("a1", other), ("a2", FAIL), ("b1", other), ("b2", FAIL))),
                         [("still_failing", "a2"), ("still_failing", "b2")])

    def test_the_failure_of_a_run_is_compared_as_a_test_is(self):
        good = {"log": stored_run(PASS, env="a")}
        bad = {"log": stored_run(PASS, env="a", note="too low", failure={"name": "coverage", "status": "error"})}
        self.assertEqual(self.changes(bad, bad), [("still_failing", "a")])
        crash = {"name": "coverage", "status": "error", "message": "Segmentation fault"}
        self.assertEqual(self.changes(bad, {"log": stored_run(PASS, env="a", failure=crash)}), [("newly_failing", "a")])
        self.assertEqual(self.changes(bad, good), [("fixed", "a")])
        self.assertEqual(self.changes(good, bad), [("newly_failing", "a")])
        self.assertEqual(testglean("diff", "-f", "ids", "old", "new", cwd=self.folder).stdout, "")


class Absence(SuiteCase):
    def test_dots_fix_and_remove_nothing(self):
        status, changes = diff(OLD, AFTER / "dots.log")
        self.assertEqual((status, changes["test_total"], changes["test_discount"]), (1, "newly_failing", "not_seen"))
        self.assertEqual(set(changes.values()), {"newly_failing", "still_failing", "not_seen"})

    def test_dots_on_the_old_side_add_nothing(self):
        status, changes = diff(AFTER / "dots.log", NEW)
        self.assertEqual((status, set(changes.values())), (0, {"still_failing", "first_seen"}))

    def test_a_run_that_died_is_a_regression_and_removes_nothing(self):
        status, changes = diff(OLD, AFTER / "killed.log")
        self.assertEqual((status, changes[None], changes["test_unknown_item"]), (1, "incomplete_run", "not_seen"))
        self.assertEqual(diff(AFTER / "killed.log", AFTER / "killed.log")[0], 1)
        self.assertEqual(diff(AFTER / "killed.log", NEW)[0], 0)

    def test_a_selection_of_the_new_side_removes_nothing(self):
        for log in NEW, AFTER / "pytest.log":
            failures = self.write("new.jsonl", testglean("-f", "jsonl", "--status", "failed", log).stdout)
            self.assertEqual(diff(OLD, failures)[1]["test_discount"], "not_seen")

    def test_a_new_side_without_a_run_does_not_pass(self):
        done = testglean("diff", OLD, "-", stdin="nothing to do\n")
        self.assertEqual((done.returncode, done.stdout.splitlines()[-1]), (3, "No new run: 9 not seen, 0 unchanged"))

    def test_a_failure_without_a_name_is_a_regression(self):
        self.module("test_a", "def test_a(): assert 0")
        quiet = self.record("quiet.log", "pytest", "--tb=no", "-rN")
        self.assertEqual(diff(quiet, quiet), (1, {None: "unnamed_failure"}))

    def test_a_broken_fixture_or_import_hides_its_tests_and_can_be_fixed(self):
        source = ("import unittest\nclass A(unittest.TestCase):\n def test_a(self): pass\n"
                  " @classmethod\n def setUpClass(cls): pass\n")
        self.module("test_a", source)
        good = self.record("good.log", "unittest", "-v")
        for broken, name in (source.replace("(cls): pass", "(cls): 1 / 0"), "setUpClass"), ("1 / 0", "tests.test_a"):
            with self.subTest(name):
                self.module("test_a", broken)
                bad = self.record("bad.log", "unittest", "-v")
                self.assertEqual(diff(good, bad), (1, {name: "newly_failing", "test_a": "not_seen"}))
                self.assertEqual(diff(bad, good), (0, {name: "fixed", "test_a": "first_seen"}))

    def test_a_collection_error_matches_its_report_and_hides_all_tests(self):
        self.module("test_a", "def test_a(): pass")
        good = self.record("good.log", "pytest", "-v")
        self.module("test_b", "import absent")
        bad = self.record("bad.log", "pytest", "-v", "--junitxml=bad.xml")
        ours = self.write("ours.xml", testglean(bad).stdout)
        for report in self.folder / "bad.xml", ours:
            self.assertEqual(diff(bad, report), (4, {None: "unknown_run", "tests.test_b": "still_failing"}))
            self.assertEqual(diff(good, report)[1]["test_a"], "not_seen")


class Formats(SuiteCase):
    def test_summary_is_the_default(self):
        text = testglean("diff", BEFORE / "pytest.log", AFTER / "pytest.log").stdout
        self.assertRegex(text, r"\ANewly failing \(1\)\n  passed -> failed  \S+::test_total.*\n +AssertionError: 7 !=")
        self.assertRegex(text, r"0\.05s -> 1\.50s  \S+::test_search")
        self.assertTrue(text.endswith("Regression: 1 newly failing, 1 fixed, 1 still failing, 1 added, 1 vanished, "
                                      "1 newly skipped, 1 much slower, 3 unchanged\n"), text)

    def test_csv_and_jsonl_have_the_same_fields(self):
        rows = list(csv.DictReader(io.StringIO(testglean("diff", "-f", "csv", OLD, NEW).stdout)))
        self.assertEqual(rows[0], {
            "change": "newly_failing", "id": "tests.test_shop.TestCart.test_total",
            "classname": "tests.test_shop.TestCart", "name": "test_total", "old_status": "passed",
            "new_status": "failed", "old_duration": "", "new_duration": "", "message": "7 != 10",
            "source": str(NEW), "line": "8", "env": ""})
        lines = testglean("diff", "-f", "jsonl", OLD, NEW).stdout.splitlines()
        self.assertEqual([{key: str(value or "") for key, value in json.loads(line).items()} for line in lines],
                         [{"type": "change", **row, "freed": ""} for row in rows])

    def test_markdown(self):
        text = testglean("diff", "-f", "markdown", OLD, AFTER / "killed.log").stdout
        self.assertRegex(text, r"\A## Regression\n\n1 run incomplete, 2 newly failing")
        self.assertIn("| <code>tests.test_shop.TestCart.test_discount</code> | failed -> passed |", text)

    def test_long_lists_are_bounded_but_keep_known_failures(self):
        old = self.write("old", verbose_log(**{f"test_{n}": "ok" for n in range(20000)}, test_known="FAIL"))
        text = testglean("diff", old, AFTER / "dots.log").stdout
        self.assertRegex(text, r"was failed  m\.C\.test_known.*\n  and 19990 more")
        markdown = testglean("diff", "-f", "markdown", old, NEW).stdout
        self.assertRegex(markdown, r"And \d+ more")
        self.assertLess(len(markdown), 1 << 20)
        short = testglean("diff", "-f", "markdown", "--max-bytes", 3000, old, NEW).stdout
        self.assertRegex(short, r"(?s)test_total.*And \d+ more")
        self.assertLessEqual(len(short.encode()), 3000)

    def test_log_text_stays_text(self):
        new = self.write("new.xml", '<testsuite tests="1"><testcase name="=1|&lt;b>&#x9b;&#10;::error::##[x]">'
                                    "<failure/></testcase></testsuite>")
        for name in "summary", "markdown", "csv", "jsonl", "ids":
            with self.subTest(name):
                text = testglean("diff", "-f", name, OLD, new).stdout
                self.assertIn("x9b" if name != "jsonl" else "u009b", text)
                self.assertNotRegex(text, "\x9b|\n *::" + {"markdown": r"|<b>|1\|", "csv": "|,=1"}.get(name, ""))

    def test_other_formats_are_refused(self):
        self.assertEqual(testglean("diff", "-f", "html", OLD, NEW).returncode, 2)
