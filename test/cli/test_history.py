"""testglean history, mostly on the six recorded nights of samples/change."""
import csv
import io
import json
import os
import re
import shlex
import subprocess
import zipfile

from awkward import KILLED_LOG, import_error_log
from change import AFTER, BEFORE, NIGHTLY, stored_run, verbose_log
from support import BINARY, FolderCase, testglean

FORMATS = "summary", "markdown", "csv", "jsonl", "html"


def history(*arguments):
    rows = map(json.loads, testglean("history", "-f", "jsonl", *arguments).stdout.splitlines())
    return {row["name"]: row for row in rows}


def in_envs(source, **logs):
    """JSON Lines of one log that holds the given run in each env."""
    return "".join(json.dumps({**json.loads(line), "source": source, "run": number, "env": env}) + "\n"
                   for number, (env, log) in enumerate(logs.items(), 1)
                   for line in testglean("-f", "jsonl", stdin=log).stdout.splitlines())


def page_data(*arguments, **options):
    page = testglean("history", "-f", "html", *arguments, **options).stdout
    return json.loads(re.search(r'(?s)id="data">(.*?)</script>', page)[1])


class Figures(FolderCase):
    def test_an_archive_is_taken_in_the_order_of_its_folder(self):
        names = "10.log", "9/b.log", "11.jsonl", "9.log", "2.log", "9/a.log"
        with zipfile.ZipFile(self.folder / "nights.zip", "w") as archive:
            for name, result in zip(names, ["FAIL", "ok"] * 3):
                log = verbose_log(test_a=result)
                text = testglean("-f", "jsonl", stdin=log).stdout if name.endswith("jsonl") else log
                archive.write(self.write(f"nights/{name}", text), name)
        first, last = self.write("z.log", verbose_log(test_a="ok")), self.write("a.log", verbose_log(test_a="FAIL"))
        packed, unpacked = (testglean("history", "-f", "html", first, self.folder / name, last).stdout
                            for name in ("nights.zip", "nights"))
        self.assertTrue(packed.replace("nights.zip", "nights") == unpacked)
        self.assertEqual(history(first, self.folder / "nights.zip", last)["test_a"]["flips"], 3)

    def test_flakiest_first(self):
        keys = "name", "runs", "failures", "flips", "retries", "last_status"
        self.assertEqual([tuple(row[key] for key in keys) for row in history(NIGHTLY).values()], [
            ("test_payment", 6, 2, 4, 4, "passed"),
            ("test_discount", 6, 4, 1, 0, "passed"),
            ("test_total", 6, 2, 1, 0, "failed"),
            ("test_currencies", 6, 6, 0, 0, "failed"),
            ("test_empty", 6, 0, 0, 0, "passed"),
            ("test_rounding", 6, 0, 0, 0, "xfailed"),
            ("test_dollars", 6, 0, 0, 0, "skipped"),
            ("test_search", 6, 0, 0, 0, "passed"),
            ("test_unknown_item", 4, 0, 0, 0, "passed"),
            ("test_voucher", 2, 0, 0, 0, "passed")])

    def test_durations(self):
        rows = history(NIGHTLY)
        self.assertEqual((rows["test_search"]["median"], rows["test_search"]["p95"]), (0.05, 1.5))
        self.assertIsNone(history(BEFORE / "script.log")["test_search"]["median"])

    def test_the_slowest_go_by_their_median(self):
        logs = [self.write(f"{n}.log", f"test_a (m.T) ... ok ({a}s)\ntest_b (m.T) ... ok (2.0s)\n"
                                       "test_c (m.T) ... ok (3.0s)\n") for n, a in enumerate((1.0, 1.0, 9.0))]
        self.assertEqual(list(history("--slowest", 2, *logs)), ["test_c", "test_b"])

    def test_logs_and_reports_count_together(self):
        row = history(BEFORE / "unittest-3.10.log", BEFORE / "pytest.xml", AFTER / "xmlrunner.xml")["test_total"]
        self.assertEqual((row["runs"], row["failures"], row["flips"]), (3, 1, 1))

    def test_selection_picks_tests_and_leaves_their_figures_whole(self):
        rows = history(NIGHTLY)
        for options, names in [(["--status", "flaky"], ["test_payment"]),
                               (["--status", "failed"], ["test_total", "test_currencies"]),
                               (["--match", "vouch"], ["test_voucher"]),
                               (["--slowest", "1", "--match", "search|total"], ["test_search"])]:
            with self.subTest(options):
                self.assertEqual(list(history(*options, NIGHTLY).values()), [rows[name] for name in names])


class Identity(FolderCase):
    def figures(self, *logs):
        rows = map(json.loads, testglean("history", "-f", "jsonl", *logs).stdout.splitlines())
        return [[row[key] for key in ("env", "runs", "failures", "retries", "trend")] for row in rows]

    def test_a_test_that_fails_in_one_env_is_not_flaky(self):
        nights = [self.write(f"{night}.jsonl", in_envs(f"{night}.log", py311=verbose_log(test_a="FAIL"),
                                                       py312=verbose_log(test_a="ok"))) for night in range(3)]
        self.assertEqual(self.figures(*nights), [["py311", 3, 3, 0, "broken"], ["py312", 3, 0, 0, None]])
        self.assertRegex(testglean("history", *nights).stdout, r"broken since log 1 or earlier +m.C.test_a in py311\n")
        self.assertEqual(self.figures("--env", "py312", *nights), [["py312", 3, 0, 0, None]])
        rows = csv.DictReader(io.StringIO(testglean("history", "-f", "csv", *nights).stdout))
        self.assertEqual([row["env"] for row in rows], ["py311", "py312"])

    def test_within_a_log_the_worst_result_counts_unless_a_retry_passes(self):
        steady = self.write("steady.log", verbose_log(test_a="ok"))
        for retry, expected in (True, [None, 2, 0, 2, "flaky"]), (False, [None, 2, 1, 0, "broken"]):
            log = self.write("log", "".join(stored_run(verbose_log(test_a=word), run=number, retry=retry)
                                            for number, word in enumerate(["FAIL", "FAIL", "ok"], 1)))
            self.assertEqual(self.figures(steady, log), [expected])
            self.assertEqual(self.figures(log, steady)[0][:4], expected[:4])

    def test_the_runs_of_a_single_log_are_compared_with_each_other(self):
        loop = self.write("loop.log", "".join(verbose_log(test_a=word) for word in ["ok", "FAIL", "ok", "ok"]))
        self.assertEqual(self.figures(loop), [[None, 4, 1, 0, "flaky"]])

    def test_a_later_run_of_the_same_log_fixes_nothing(self):
        for later, trend in ({"test_a": "ok"}, "flaky"), ({}, "broken"):
            log = self.write("log", verbose_log(test_a="FAIL", test_b="ok") + verbose_log(test_b="ok", **later))
            self.assertEqual(self.figures(log)[0][-1], trend)

    def test_a_test_may_have_passed_where_the_log_has_only_dots(self):
        failing = self.write("failing.log", verbose_log(test_a="FAIL"))
        dots = self.write("dots.log", ".\n" + "-" * 70 + "\nRan 1 test in 0.001s\n\nOK\n")
        self.assertIn("last failed in run 1 ", testglean("history", failing, dots).stdout)
        self.assertIn("broken since run 3 ", testglean("history", failing, dots, failing).stdout)


class Builds(FolderCase):
    def store(self, name, results, **properties):
        """One shard's report, made from a pipe as in CI. `results` is a log, or what verbose_log takes."""
        options = [f"--property={key}={value}" for key, value in properties.items()]
        log = results if isinstance(results, str) else verbose_log(**results)
        testglean(*options, "-o", self.folder / name, stdin=log)
        return self.folder / name

    def series(self, words, commits=None, branches=None):
        """The row of test_a, given a letter for each build: it Passed, Failed or is Absent."""
        reports = [self.store(f"{n}.jsonl", {"test_z": "ok", **{"P": {"test_a": "ok"}, "F": {"test_a": "FAIL"},
                                                                "A": {}}[word]},
                              build=n, commit=commits[n] if commits else "", branch=branches[n] if branches else "")
                   for n, word in enumerate(words)]
        row = history(*reports)["test_a"]
        return row["trend"], row["since"] and os.path.basename(row["since"])

    def test_the_shards_of_a_build_are_one_step_in_any_order(self):
        for extension in "jsonl", "xml":
            reports = [self.store(f"{shard}-{build}.{extension}", {name: word}, build=build, commit=f"c{build}")
                       for build, shards in ((99, "ab"), (100, "ba"), (101, "ab"))
                       for shard, name, word in zip(shards, ("test_a", "test_b"),
                                                    ("ok", "FAIL" if build > 100 else "ok"))]
            for order in reports, sorted(reports), reports[::-1]:
                with self.subTest([path.name for path in order]):
                    text = testglean("history", *order).stdout
                    self.assertRegex(text, r"3 +1 +1 +0 +failed +- +- +broken since c101 +m.C.test_b")
                    self.assertRegex(text, r"c101 is \S+-101.\w+ and 1 more, build 101\n")
                    self.assertIn("2 tests in 3 steps of 6 logs", text)

    def test_a_test_in_two_logs_of_a_build_counts_as_its_worst(self):
        reports = [self.store(f"{system}{build}.jsonl", {"test_a": word}, build=build)
                   for system, word in (("mac", "FAIL"), ("linux", "ok")) for build in (1, 2)]
        row = history(*reports)["test_a"]
        self.assertEqual((row["runs"], row["failures"], row["trend"]), (2, 2, "broken"))

    def test_without_a_commit_a_step_is_named_by_its_stored_file(self):
        reports = [self.store(f"{name}.jsonl", {"test_a": word}) for name, word in (("mon", "ok"), ("tue", "FAIL"))]
        self.assertRegex(testglean("history", *reports).stdout, r"run 2 is \S*tue.jsonl\n")
        self.assertEqual(history(*reports)["test_a"]["since"], str(reports[1]))

    def test_commits_tell_a_break_and_its_fix_from_flakiness(self):
        self.assertEqual(self.series("PFP"), ("flaky", None))
        self.assertEqual(self.series("PFP", "abc"), ("fixed", "c"))
        self.assertEqual(self.series("FPF", "abc"), ("broken", "c"))
        self.assertEqual(self.series("PFPF", "abcd"), ("flaky", None))
        self.assertEqual(self.series("PF", "aa"), ("flaky", None))
        self.assertEqual(self.series("PFP", "abb"), ("flaky", None))

    def test_a_failure_on_another_branch_is_no_flip(self):
        branches = ["main", "try", "main", "try", "main", "try"]
        self.assertEqual(self.series("PFPFPF", "abcdef", branches), (None, None))
        self.assertEqual(self.series("PPFPFP", "abcdef", branches), ("broken", "c"))
        self.assertEqual(self.series("PF", "aa", branches), ("flaky", None))

    def test_a_deleted_test_is_not_failing(self):
        self.assertEqual(self.series("PFA"), ("gone", "1.jsonl"))
        reports = sorted(self.folder.iterdir())
        self.assertIn("0 failing", testglean("history", *reports).stdout)
        self.assertEqual(history("--status", "failed", *reports), {})

    def test_a_fixed_import_is_not_failing(self):
        bad, good = import_error_log("test_x"), verbose_log(test_a="ok")
        logs = [self.write(f"{n}.log", log) for n, log in enumerate((bad, good, bad, good), 1)]
        self.assertRegex(testglean("history", *logs).stdout, r"(?s)fixed in run 4 .*0 failing")
        self.assertRegex(testglean("history", *logs[:3]).stdout, r"(?s)broken since run 3 .*1 failing")

    def test_a_failure_stays_if_the_last_build_lost_its_shard_or_its_end(self):
        first = [self.store("a.jsonl", {"test_a": "FAIL"}, build=1), self.store("b.jsonl", {"test_b": "ok"}, build=1)]
        for last in [verbose_log(test_b="ok")], [verbose_log(test_b="ok"), "test_c (m.C.test_c) ... ok\n"]:
            reports = [self.store(f"{n}.jsonl", log, build=2) for n, log in enumerate(last)]
            self.assertEqual(history(*first, *reports)["test_a"]["trend"], "broken")

    def test_slower_takes_a_clear_and_lasting_growth(self):
        for times, trend in (([0.2] * 9 + [0.9] * 3, "slower"), ([10] * 5 + [16] * 4, "slower"),
                             ([0.2] * 11 + [9], None), ([0.001] * 6 + [0.05] * 6, None), ([10] * 6 + [12] * 6, None),
                             ([0.1, 0.1, 3] * 3 + [3] * 3, None), ([0.2] * 4 + [3] * 4 + [0.2] * 4, None)):
            logs = [self.write(f"{n}.log", verbose_log(test_a=f"ok ({time:.3f}s)")) for n, time in enumerate(times)]
            self.assertEqual(history(*logs)["test_a"]["trend"], trend, times)

    def test_a_commit_stays_text(self):
        reports = [self.store(f"{n}.jsonl", {"test_a": word}, commit=f"<b>|\x1b{n}")
                   for n, word in enumerate(("ok", "FAIL"))]
        self.assertNotRegex(testglean("history", "-f", "markdown", *reports).stdout, "<b>|\x1b")
        self.assertNotIn("\x1b", testglean("history", *reports).stdout)


class Formats(FolderCase):
    def test_summary_is_the_default(self):
        lines = testglean("history", NIGHTLY).stdout.splitlines()
        self.assertEqual(lines[0].split(), "Runs Failures Flips Retries Last Median p95 Trend Test".split())
        self.assertEqual(lines[1].split()[:5], ["6", "2", "4", "4", "passed"])
        self.assertEqual(lines[-1], "10 tests in 6 runs of 6 logs: 1 flaky, 2 failing")

    def test_the_tables_say_since_when_and_which_log_that_is(self):
        for name in "summary", "markdown":
            text = testglean("history", "-f", name, NIGHTLY).stdout
            for test, trend in ("payment", "flaky"), ("total", "broken since run 5"), ("discount", "fixed in run 5"):
                self.assertRegex(text, f"{trend} .*test_{test}|test_{test}.* {trend} ")
            self.assertRegex(text, r"run 5 is .*/5\.log")
        self.assertEqual([(row["trend"], row["since"]) for row in history(NIGHTLY).values()][:5], [
            ("flaky", None), ("fixed", str(NIGHTLY / "5.log")), ("broken", str(NIGHTLY / "5.log")),
            ("broken", str(NIGHTLY / "1.log")), (None, None)])

    def test_a_log_without_a_run_and_a_run_that_died_keep_their_places(self):
        logs = [self.write("1.log", verbose_log(test_a="ok")), self.write("2.log", "pip failed\n"),
                self.write("3.log", KILLED_LOG), self.write("4.log", verbose_log(test_a="FAIL"))]
        self.assertRegex(testglean("history", *logs).stdout,
                         r"(?s)broken since run 4 .*run 2 is \S*2.log: no test run\nrun 3 is \S*3.log:1: .*of 4 logs")

    def test_people_are_told_of_runs_that_do_not_name_their_tests(self):
        for name in "summary", "markdown", "html":
            self.assertIn("1 run may not name every test", testglean("history", "-f", name, AFTER / "dots.log").stdout)

    def test_jsonl_has_the_fields_of_csv(self):
        rows = csv.DictReader(io.StringIO(testglean("history", "-f", "csv", NIGHTLY).stdout))
        self.assertEqual(",".join(rows.fieldnames),
                         "id,classname,name,runs,failures,flips,retries,last_status,median,p95")
        self.assertEqual([{"type": "history", **row} for row in rows],
                         [{key: "" if value is None else str(value) for key, value in row.items()
                           if key not in ("env", "trend", "since")}
                          for row in history(NIGHTLY).values()])

    def test_markdown_stays_within_what_github_shows(self):
        text = testglean("history", "-f", "markdown", "-",
                         stdin=verbose_log(**{f"test_{n}": "ok" for n in range(30000)})).stdout
        self.assertIn("| <code>m.C.test_0</code> | 1 | 0 | 0 | 0 | passed | - | - |  |\n", text)
        self.assertRegex(text, r"And \d+ more\.\n\Z")
        self.assertLessEqual(len(text), 1 << 20)

    def test_markdown_stays_within_max_bytes(self):
        whole = testglean("history", "-f", "markdown", NIGHTLY).stdout
        text = testglean("history", "-f", "markdown", "--max-bytes", len(whole) - 150, NIGHTLY).stdout
        self.assertLessEqual(len(text), len(whole) - 150)
        self.assertTrue(text.endswith("|\n\nAnd 2 more.\n"), text)

    def test_the_grid_has_a_cell_for_each_test_and_log(self):
        data = page_data(NIGHTLY)
        cells = {name: re.sub(r":\d*", "", test[2]) for name, test in zip(history(NIGHTLY), data["tests"])}
        self.assertEqual([column["source"][-5:] for column in data["columns"]], [f"{n}.log" for n in range(1, 7)])
        self.assertEqual([cells[name] for name in ("test_payment", "test_dollars", "test_voucher")],
                         ["p,f,r,f,p,r", "p*4,s*2", "*4,p*2"])

    def test_log_text_stays_text(self):
        report = '<testsuite tests="1"><testcase name="=1|&lt;/script>&#x9b;"/></testsuite>'
        self.assertEqual(page_data("-", stdin=report)["tests"][0][0], "=1|</script>\x9b")
        for name, shown in ("summary", r"=1|</script>\x9b"), ("markdown", "1&#124;&#60;/script"), ("csv", "\n'=1|"):
            self.assertIn(shown, testglean("history", "-f", name, "-", stdin=report).stdout)


class Scale(FolderCase):
    def test_gnu_parallel_gives_what_one_process_does(self):
        logs = [*sorted(NIGHTLY.iterdir()), *sorted(AFTER.iterdir())]
        command = shlex.quote(str(BINARY))
        for batching in [], ["-X"]:
            mapped = subprocess.run(["parallel", "-k", "-j2", *batching, command, "-q", "-f", "jsonl", ":::", *logs],
                                    stdout=subprocess.PIPE, check=True, env={**os.environ, "HOME": str(self.folder)})
            for name in FORMATS:
                with self.subTest(batching=batching, format=name):
                    self.assertEqual(testglean("history", "-f", name, "-", stdin=mapped.stdout).stdout,
                                     testglean("history", "-f", name, *logs).stdout)

    def peak_kilobytes(self, *arguments):
        """GNU time forks from a small process; a child of this one would inherit its peak."""
        # A sanitizer holds freed memory back unless it is told not to.
        sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"
        done = subprocess.run(["time", "-f", "%M", BINARY, *arguments], stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, check=True, env={**os.environ, "ASAN_OPTIONS": sanitizer})
        return int(done.stderr.split()[-1])

    def test_memory_does_not_follow_the_text_of_many_logs(self):
        log = (AFTER / "pytest.log").read_text().replace("    def test_total", ("# " + "x" * 97 + "\n") * 500 + "def t")
        for number in range(600):
            self.write(f"many/{number}.log", log)
        one, many = self.folder / "many/0.log", self.folder / "many"
        stored = self.write("many.jsonl", testglean("-f", "jsonl", many).stdout)
        text_kilobytes = stored.stat().st_size // 1024
        self.assertGreater(text_kilobytes, 25000)
        for command in ["-f", "csv"], ["-f", "jsonl"], ["history"]:
            for source in many, stored:
                with self.subTest(command=command, source=source.name):
                    growth = self.peak_kilobytes(*command, source) - self.peak_kilobytes(*command, one)
                    self.assertLess(growth, text_kilobytes / 3)
