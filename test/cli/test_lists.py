"""--expect and --known."""
import json
import tarfile

from awkward import KILLED_LOG, import_error_log, rows, stored_run, unittest_log
from support import SAMPLES, FolderCase, testglean

PASSING = unittest_log([("m.C.test_a", "passed", "")])
FAILING = unittest_log([("m.C.test_a", "error", "no disk")])


def record(instance, fail_to_pass=("m.C.test_a",), pass_to_pass=()):
    return {"instance_id": instance, "FAIL_TO_PASS": list(fail_to_pass), "PASS_TO_PASS": list(pass_to_pass)}


class Expect(FolderCase):
    def grade(self, log, fail_to_pass, pass_to_pass=()):
        listed = self.write("list", json.dumps(record("ci", fail_to_pass, pass_to_pass)))
        row, = rows("--expect", listed, "--by", "log", stdin=log)
        self.assertEqual(testglean("--expect", listed, "--check", "--allow-empty", stdin=log).returncode,
                         0 if row["met"] else 1)
        return row

    def test_each_spelling_finds_its_test(self):
        logs = {"m.C.test_a": PASSING, "test_a (m.C)": PASSING, "test_a (m.C.test_a)": PASSING,
                "t.py::test_q[a": stored_run(tests={"test_q[a - b]": "passed"}),
                "Of test_a.": stored_run(tests={"test_a": "passed"}),
                "test_a": stored_run(runner="sympy", tests={"test_a": "passed"})}
        for name, log in logs.items():
            self.assertTrue(self.grade(log, [name])["met"], name)

    def test_ids_as_the_harness_rewrites_them(self):
        for name, listed, met in (("t[/a/b/m.py]", "t[/m.py]", True), ("t[//a/m.py]", "t[/m.py]", False),
                                  ("t[/a/*/m.py]", "t[/m.py]", False), ("t[a/m.py]", "t[/m.py]", False),
                                  ("t[MouseButton.LEFT-MouseButton.RIGHT]", "t[1-3]", True),
                                  ("t[MouseButton.LEFT-a b]", "t[1-a", True)):
            self.assertIs(self.grade(stored_run(tests={name: "passed"}), [f"t.py::{listed}"])["met"], met, name)

    def test_a_rewritten_id_gives_way_to_a_real_one(self):
        for real, other in (("passed", "failed"), ("failed", "passed")):
            tests = [("t[/m.py]", real), ("t[/a/m.py]", other)]
            for log in stored_run(tests=dict(tests)), stored_run(tests=dict(reversed(tests))):
                self.assertIs(self.grade(log, ["t.py::t[/m.py]"])["met"], real == "passed")
                named = {row["name"]: row["status"] for row in rows("--by", "name", stdin=log)}
                self.assertEqual(named["t.py::t[/m.py]"], real)

    def test_each_name_has_a_row_in_every_format(self):
        for form in "csv", "jsonl", "summary", "markdown":
            self.assertIn("test_a (m.C)", testglean("--by", "name", "-f", form, stdin=FAILING).stdout)

    def test_a_patch_is_no_log_but_a_log_may_start_with_one(self):
        patch = "--- a/doc.rst\n+++ b/doc.rst\n@@ -1,5 +1,5 @@\n" + "".join(f" {x}" for x in FAILING.splitlines(True))
        for name, text, runs in (("patch.diff", patch, 0), ("0001-fix.patch", f"From c0ffee\n\n{FAILING}", 0),
                                 ("ci.log", f"diff --git a/m.py b/m.py\n{FAILING}", 1), ("tests.diff", FAILING, 1)):
            self.assertEqual([row["runs"] for row in rows("--by", "log", self.write(name, text))], [runs], name)

    def test_a_part_of_a_name_finds_nothing(self):
        names = ["test_a", "t.py::test_q", "t.py::test_q[", "t.py"]
        row = self.grade(stored_run(tests={"test_a": "passed", "test_q[a - b]": "passed"}), names)
        self.assertEqual(row["missing"], names)

    def test_a_name_that_fits_several_needs_them_all(self):
        log = stored_run(tests={"test_q[a b]": "failed", "test_q[a c]": "passed"})
        self.assertEqual(self.grade(log, ["t.py::test_q[a"])["not_passed"], ["t.py::test_q[a"])

    def test_a_later_pass_counts_only_in_a_retry_of_the_same_env(self):
        for env, retry, met in (("py311", True, True), ("py311", False, False), ("py312", True, False)):
            log = stored_run(env="py311", tests={"test_a": "failed"})
            log += stored_run(2, env=env, retry=retry, tests={"test_a": "passed"})
            self.assertIs(self.grade(log, ["t.py::test_a"])["met"], met)
        self.assertFalse(self.grade(PASSING + FAILING, ["m.C.test_a"])["met"])

    def test_only_a_pass_in_a_verified_run_counts(self):
        for state in "mismatch", "incomplete", "unverified":
            log = stored_run(state=state, tests={"test_a": "passed"})
            self.assertEqual(self.grade(log, ["t.py::test_a"])["not_passed"], ["t.py::test_a"])
            self.assertTrue(self.grade(log + stored_run(2, tests={"test_a": "passed"}), ["t.py::test_a"])["met"])

    def test_the_harness_has_the_last_word(self):
        log = stored_run(tests={"test_a": "passed"})
        for runner, met in ("swebench", False), ("tox", True):
            failed = stored_run(2, runner=runner, failure={"name": "failed run", "status": "error"})
            self.assertIs(self.grade(log + failed, ["t.py::test_a"])["met"], met)

    def test_an_expected_failure_does_not_meet_a_plain_list(self):
        done = testglean("--expect", self.write("list", "t.py::a"), "--check", stdin=stored_run(tests={"a": "xfailed"}))
        self.assertEqual(done.returncode, 1)

    def test_what_passes(self):
        statuses = ["passed", "failed", "error", "skipped", "xfailed", "xpassed"]
        log = stored_run(tests={status: status for status in statuses})
        names = [f"t.py::{status}" for status in statuses]
        self.assertEqual(self.grade(log, names, names)["not_passed"], names[1:4])
        self.assertEqual(self.grade(log, [], names)["not_passed"], names[1:3])
        self.assertFalse(self.grade(log.replace("pytest", "unittest"), ["t.py::xpassed"])["met"])
        self.assertTrue(self.grade(log, ["t.py::passed"])["met"])

    def test_the_note_says_why_a_test_is_missing(self):
        for log, note in ((KILLED_LOG, "the run died"), ("hello\n", "no test run"),
                          ((SAMPLES / "unittest-dots.log").read_text(), "does not name")):
            row = self.grade(log, ["t.py::test_b"])
            self.assertEqual(row["missing"], ["t.py::test_b"])
            self.assertIn(note, row["note"])

    def test_a_selection_changes_no_grade(self):
        done = testglean("--expect", self.write("list", "m.C.test_a"), "--status", "failed", "--check", "-f", "summary",
                         stdin=PASSING)
        self.assertEqual((done.returncode, done.stdout.splitlines()[-1]), (0, "1 of 1 resolved"))

    def test_every_log_must_meet_a_list_of_ids(self):
        done = testglean("--expect", self.write("list", "m.C.test_a"), "--check", self.write("a.log", PASSING),
                         self.write("b.log", FAILING))
        self.assertEqual(done.returncode, 1)
        self.assertIn("b.log: warning: 1 of 2 resolved; m.C.test_a did not pass", done.stderr)

    def test_an_evaluation_folder_or_archive(self):
        files = {"a-1/patch.diff": "+1\n", "a-1/test_output.txt": PASSING, "a-1/z.sh": "pytest\n", "a-12.log": FAILING,
                 "a-123.log": PASSING, "a-2/patch.diff": "+1\n", "a-3.one.log": PASSING, "a-3.two.log": FAILING,
                 "gpt_a-4-b.log": PASSING}
        for name, text in files.items():
            self.write(f"eval/{name}", text)
        with tarfile.open(self.folder / "eval.tgz", "w:gz") as archive:
            archive.add(self.folder / "eval", "eval")
        listed = self.write("list", json.dumps([record(f"a-{end}") for end in (1, 12, 2, 3, 4, "4-b")], indent=1))
        for logs in ("eval", "eval.tgz"):
            found = rows("--expect", listed, "--by", "log", logs, cwd=self.folder)
            self.assertEqual([(row["instance_id"], row["met"]) for row in found],
                             [(None, None), ("a-1", True), (None, None), ("a-12", False), (None, None), ("a-2", False),
                              ("a-3", True), ("a-3", False), ("a-4-b", True), ("a-4", False)])
            self.assertIsNone(found[-1]["source"])
            done = testglean("--expect", listed, "-f", "summary", logs, cwd=self.folder)
            self.assertEqual((done.returncode, done.stdout.splitlines()[-1]), (0, "2 of 6 resolved"))
            self.assertIn("a second log of a-3", done.stderr)

    def test_the_sample_list(self):
        found = rows("--expect", "triage/expected.jsonl", "--by", "log", "pytest.log", "unittest.log", cwd=SAMPLES)
        self.assertEqual([(row["missing"], row["not_passed"]) for row in found],
                         [([], ["tests/check_search.py::test_query[a"]), ([], ["test_cap (tests.test_loans.Fees)"])])


class Known(FolderCase):
    def test_what_history_lists_is_excused_under_every_runner(self):
        for runner in "pytest", "sympy":
            log = self.write("ci.log", stored_run(runner=runner, tests={"a": "failed", "b": "passed"}))
            known = self.write("known", testglean("history", "-f", "ids", "--status", "failed", log).stdout)
            self.assertEqual(testglean("--check", "--known", known, log).returncode, 0, runner)

    def check(self, listed, log, *arguments):
        return testglean("--known", self.write("known.txt", listed).name, "--check", *arguments, stdin=log,
                         cwd=self.folder)

    def test_ids_starts_a_list_that_excuses_everything(self):
        teardown = unittest_log([("m.C.test_a", "error", "x"), ("m.C.tearDownClass", "error", "y")])
        teardown = teardown.replace("(m.C.tearDownClass)", "(m.C)").replace("Ran 2 tests", "Ran 1 test")
        logs = [(SAMPLES / f"{name}.log").read_text() for name in ("pytest", "pytest-dots", "unittest", "absltest")]
        for log in (*logs, teardown, import_error_log("test_x")):
            done = self.check(testglean("-f", "ids", "--status", "failed,error", stdin=log).stdout, log)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertNotIn("known", done.stderr)

    def test_an_entry_excuses_no_more_than_it_says(self):
        log = stored_run(tests={"test_q[a #1]": "failed"})
        for entry, status in (("t.py::test_q[a #1]  # why", 0), ("*q[*]", 0), ("t*::*q*", 0), ("t.py", 1), ("*q", 1),
                              ("t.py::test_q", 1), ("t.py::test_q[?*", 1), ("# *", 1)):
            self.assertEqual(self.check(entry, log).returncode, status, entry)
        self.assertEqual(self.check("m.C", FAILING).returncode, 1)

    def test_an_entry_that_is_an_id_is_no_pattern(self):
        star = stored_run(tests={"test_g[*]": "failed", "test_g[a]": "passed"})
        sibling = stored_run(2, env="b", tests={"test_g[a]": "failed"})
        self.assertEqual([self.check("t.py::test_g[*]", log).returncode for log in (star, star + sibling, sibling)],
                         [0, 1, 0])

    def test_a_fixture_or_a_file_excuses_no_test_in_it(self):
        teardown = unittest_log([("m.C.test_a", "error", "x"), ("m.C.tearDownClass", "error", "y")])
        teardown = teardown.replace("(m.C.tearDownClass)", "(m.C)").replace("Ran 2 tests", "Ran 1 test")
        self.assertEqual([self.check(listed, teardown).returncode for listed in ("m.C", "m.C\nm.C.test_a")], [1, 0])
        self.assertEqual(self.check("t.py", stored_run(runner="sympy", tests={"test_a": "failed"})).returncode, 1)

    def test_patterns_of_every_shape_are_found_among_many(self):
        others = "".join(f"*::test_{n}[*\nu{n}.py::*\n" for n in range(2000))
        log = stored_run(tests={"test_long_name[x]": "failed"})
        for entry, status in (("*", 0), ("t*", 0), ("*]", 0), ("*long_name*", 0), ("t.py::*_*_*[x]", 0), ("*x", 1)):
            self.assertEqual(self.check(others + entry, log, "-q").returncode, status, entry)

    def test_what_is_never_excused(self):
        failed = {"test_a": "failed"}
        collection = stored_run(tests={"test_a": "error"}).replace("t.py::test_a", "t.py")
        logs = [stored_run(state="incomplete", tests=failed), stored_run(state="mismatch", tests=failed), collection,
                stored_run(failure={"name": "threshold", "status": "error"}, tests=failed),
                stored_run(unnamed=1, unnamed_groups=[{"file": None, "status": "failed", "count": 1}], tests=failed)]
        for log in logs:
            done = self.check("*", log, "-f", "summary")
            self.assertEqual(done.returncode, 1, log)
            self.assertIn("Failed: ", done.stdout)
            self.assertRegex(done.stderr, "incomplete|is not excused")

    def test_excused_failures_keep_their_status_and_stand_apart(self):
        listed, log = (SAMPLES / "triage/known.txt").read_text(), (SAMPLES / "pytest.log").read_text()
        for name in ("junit", "csv", "jsonl"):
            self.assertEqual(self.check(listed, log, "-f", name).stdout, testglean("-f", name, stdin=log).stdout)
        for name in ("summary", "markdown"):
            done = self.check(listed, log, "-f", name)
            new, known = done.stdout.split("Known failures")
            self.assertEqual((done.returncode, "test_cap" in new, "test_cap" in known), (1, False, True))
            self.assertIn("test_french", new)
            self.assertIn("3 known failures", done.stdout)
        for name in ("github", "brief"):
            self.assertNotIn("test_cap", self.check(listed, log, "-f", name).stdout)

    def test_entries_that_are_no_longer_needed_get_a_warning(self):
        log = stored_run(tests={"a1": "passed", "a2": "failed", "b": "passed", "c": "skipped"})
        done = self.check("*::a*\n\nt.py::b\nt.py::c\nt.py::d\n", log)
        self.assertEqual((done.returncode, done.stderr.splitlines()),
                         (0, ["testglean: known.txt:3: warning: this known failure now passes: t.py::b",
                              "testglean: known.txt:5: warning: this known failure matches no test: t.py::d"]))


class Saving(FolderCase):
    def test_a_list_as_people_save_it(self):
        lists = [("--known", "# title\n\n  m.C.test_a \t\n", FAILING),
                 ("--expect", "# title\n\nm.C.test_a \n\n", PASSING),
                 ("--expect", "\n" + json.dumps(record("a-1")) + " \n\n", PASSING)]
        for option, text, log in lists:
            for encoding in ("utf-8", "utf-8-sig", "utf-16"):
                done = testglean(option, self.write("list", text.replace("\n", "\r\n").encode(encoding)), "--check",
                                 stdin=log)
                self.assertEqual((done.returncode, done.stderr), (0, ""), (option, encoding))

    def test_a_malformed_list_is_refused_with_its_line(self):
        good = json.dumps(record("a-1")) + "\n"
        lists = [good + "\n" + bad for bad in
                 (good, good[:30], "7", '{"instance_id": "b"}', '{"instance_id": 2, "FAIL_TO_PASS": []}',
                  '{"instance_id": "b", "FAIL_TO_PASS": "x"}', '{"instance_id": "b", "PASS_TO_PASS": [1]}',
                  '{"FAIL_TO_PASS": []}')]
        cases = [("--expect", text) for text in (*lists, f"[\n{good}{good}]", f"title\n\n{good}")]
        cases += [("--known", f"\n\n{good}"), ("--known", b"a\nb\n\xff"), ("--expect", b"a\nb\nc\0")]
        for option, text in cases:
            done = testglean(option, self.write("list", text), stdin=PASSING)
            self.assertEqual((done.returncode, done.stdout), (2, ""), text)
            self.assertRegex(done.stderr, "list'?: line 3: ")
        for path in (self.write("list", "# nothing\n"), self.folder, self.folder / "absent"):
            self.assertEqual(testglean("--expect", path, stdin=PASSING).returncode, 2)
