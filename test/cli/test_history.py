"""testglean history, mostly on the six recorded nights of samples/change."""
import csv
import io
import json
import os
import re
import shlex
import subprocess

from change import AFTER, BEFORE, NIGHTLY, verbose_log
from support import BINARY, FolderCase, testglean

FORMATS = "summary", "markdown", "csv", "jsonl", "html"


def history(*arguments):
    rows = map(json.loads, testglean("history", "-f", "jsonl", *arguments).stdout.splitlines())
    return {row["name"]: row for row in rows}


def page_data(*arguments, **options):
    page = testglean("history", "-f", "html", *arguments, **options).stdout
    return json.loads(re.search(r'(?s)id="data">(.*?)</script>', page)[1])


class Figures(FolderCase):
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


class Formats(FolderCase):
    def test_summary_is_the_default(self):
        lines = testglean("history", NIGHTLY).stdout.splitlines()
        self.assertEqual(lines[0].split(), ["Runs", "Failures", "Flips", "Retries", "Last", "Median", "p95", "Test"])
        self.assertEqual(lines[1].split()[:5], ["6", "2", "4", "4", "passed"])
        self.assertEqual(lines[-1], "10 tests in 6 runs of 6 logs: 1 flaky, 2 failing")

    def test_people_are_told_of_runs_that_do_not_name_their_tests(self):
        for name in "summary", "markdown", "html":
            self.assertIn("1 run may not name every test", testglean("history", "-f", name, AFTER / "dots.log").stdout)

    def test_csv_and_jsonl_have_the_same_fields(self):
        rows = csv.DictReader(io.StringIO(testglean("history", "-f", "csv", NIGHTLY).stdout))
        self.assertEqual(",".join(rows.fieldnames),
                         "id,classname,name,runs,failures,flips,retries,last_status,median,p95")
        self.assertEqual([{"type": "history", **row} for row in rows],
                         [{key: "" if value is None else str(value) for key, value in row.items()}
                          for row in history(NIGHTLY).values()])

    def test_markdown_stays_within_what_github_shows(self):
        text = testglean("history", "-f", "markdown", "-",
                         stdin=verbose_log(**{f"test_{n}": "ok" for n in range(30000)})).stdout
        self.assertIn("| <code>m.C.test_0</code> | 1 | 0 | 0 | 0 | passed | - | - |\n", text)
        self.assertRegex(text, r"And \d+ more\.\n\Z")
        self.assertLess(len(text), 1 << 20)

    def test_the_grid_has_a_cell_for_each_test_and_log(self):
        data = page_data(NIGHTLY)
        cells = {test["id"].split("::")[-1]: test["cells"] for test in data["tests"]}
        self.assertEqual([column["source"][-5:] for column in data["columns"]], [f"{n}.log" for n in range(1, 7)])
        self.assertEqual([cells[name] for name in ("test_payment", "test_dollars", "test_voucher")],
                         ["1p1f1r1f1p1r", "4p2s", "4-2p"])

    def test_log_text_stays_text(self):
        report = '<testsuite tests="1"><testcase name="=1|&lt;/script>&#x9b;"/></testsuite>'
        self.assertEqual(page_data("-", stdin=report)["tests"][0]["id"], "=1|</script>\x9b")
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
