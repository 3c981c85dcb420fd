"""What holds in every format: log text stays text, and a report is never greener than the run."""
import csv
import io
import json
import os
import re
import unittest
from urllib.parse import unquote
from xml.etree import ElementTree

from awkward import KILLED_LOG, MARKUP, markup_id, markup_log, unittest_log
from support import records, testglean

FORMATS = ["junit", "csv", "jsonl", "summary", "ids", "markdown", "html", "ctrf", "github", "brief"]
IDS = [markup_id(text) for text in MARKUP]
PRINTABLE_IDS = [identifier for identifier in IDS if identifier.isprintable()]


def convert(name, log, *arguments, **options):
    return testglean("-f", name, *arguments, stdin=log, **options).stdout


def page_data(page):
    return json.loads(page.partition('id="data">')[2].partition("</script")[0])


class LogTextStaysText(unittest.TestCase):
    maxDiff = None

    def assert_no_command(self, text):
        self.assertNotRegex(text, r"(?m)^\s*::|##\w*\[")

    def test_no_format_passes_on_a_control_character(self):
        log = markup_log() + unittest_log([("m.C.test_a", "error", "\x1b]0;title\x07 \x1b[2J \x9b2J \x08")])
        for name in FORMATS:
            with self.subTest(name):
                # XML allows the C1 controls.
                self.assertNotRegex(convert(name, log), "[\x00-\x08\x0b-\x1f]" if name == "junit"
                                    else "[\x00-\x08\x0b-\x1f\x80-\x9f]")

    def test_json_formats_keep_every_id(self):
        self.assertEqual([test["id"] for test in records(convert("jsonl", markup_log()))[1]], IDS)
        self.assertEqual([test["name"] for test in json.loads(convert("ctrf", markup_log()))["results"]["tests"]], IDS)

    def test_html_keeps_every_id_inside_its_data(self):
        page = convert("html", markup_log())
        self.assertEqual([test[0] for test in page_data(page)["runs"][0]["tests"]], IDS)
        self.assertEqual((page.count("<script"), page.count("</script"), page.count("<!--")), (2, 2, 0))

    def test_junit_has_one_case_for_each(self):
        names = [case.get("name") for case in ElementTree.fromstring(convert("junit", markup_log())).iter("testcase")]
        self.assertEqual(len(names), len(IDS))
        self.assertLessEqual({identifier.partition("::")[2] for identifier in PRINTABLE_IDS}, set(names))

    def test_csv_has_one_row_for_each_and_no_formula(self):
        rows = list(csv.DictReader(io.StringIO(convert("csv", markup_log()))))
        self.assertEqual(len(rows), len(IDS))
        self.assertIn("'=cmd()", [row["message"] for row in rows])

    def test_ids_are_exact_with_null_and_harmless_without(self):
        self.assertEqual(convert("ids", markup_log(), "-0").split("\0"), [*IDS, ""])
        lines = convert("ids", markup_log())
        self.assertEqual(lines.count("\n"), len(IDS))
        self.assert_no_command(lines)

    def test_the_formats_for_a_console_give_the_ci_no_command(self):
        for name in ["summary", "markdown", "brief"]:
            with self.subTest(name):
                report = convert(name, markup_log())
                self.assertEqual(report.count("t.py::test_x"), len(IDS))
                self.assert_no_command(report)

    def test_github_writes_one_command_for_each(self):
        for text in MARKUP:
            with self.subTest(text):
                report = convert("github", markup_log(), "--match", f"\\Q{markup_id(text)}\\E")
                command = re.fullmatch(r"::error file=t\.py,line=5,title=([^:,\n]*)::(.*)\n::notice .*\n", report)
                self.assertTrue(command, report)
                title, message = map(unquote, command.groups())
                self.assert_no_command(title + "\n" + message)
                if text.isprintable() and "##" not in text:
                    self.assertEqual(title, markup_id(text))
                    self.assertEqual(message.split("\n")[0], f"ValueError: {text}")


class EveryReport(unittest.TestCase):
    def test_a_run_that_died_between_tests_is_red(self):
        self.assertIn("Failed: the run did not finish; 1 passed", convert("summary", KILLED_LOG))
        self.assertIn("Failed: the run did not finish; 1 passed", convert("markdown", KILLED_LOG))
        self.assertRegex(convert("github", KILLED_LOG), "^::error title=.*incomplete::")
        self.assertEqual(json.loads(convert("ctrf", KILLED_LOG))["results"]["summary"]["failed"], 1)
        self.assertEqual(page_data(convert("html", KILLED_LOG))["verdict"], "Failed")

    def test_selecting_the_passes_does_not_hide_a_failed_run(self):
        log = unittest_log([("m.C.test_a", "passed", ""), ("m.C.test_b", "error", "no disk")])
        self.assertIn("Failed: a test outside the selection failed; 1 passed in the selection",
                      convert("summary", log, "--status", "passed"))

    def test_a_log_without_tests_gives_an_empty_report(self):
        self.assertEqual(convert("ids", "hello\n"), "")
        self.assertEqual(json.loads(convert("ctrf", "hello\n"))["results"]["tests"], [])
        self.assertEqual(page_data(convert("html", "hello\n"))["runs"], [])
        for name in ["summary", "markdown", "github", "brief"]:
            self.assertIn("Empty: no tests", convert(name, "hello\n"))

    def test_bytes_do_not_depend_on_the_locale_or_zone(self):
        for name in FORMATS:
            reports = {convert(name, markup_log(), env={**os.environ, "LC_ALL": locale, "TZ": zone})
                       for locale, zone in [("C", "UTC"), ("C.UTF-8", "JST-9")]}
            self.assertEqual(len(reports), 1, name)
