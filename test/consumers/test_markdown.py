"""The markdown report, as cmark-gfm, GitHub's parser, renders it."""
import re
import subprocess
import unittest
from xml.etree import ElementTree

from awkward import MARKUP, markup_id, markup_log, unittest_log
from inputs import all_logs, tool
from support import testglean

OUR_ELEMENTS = {"body", "h2", "h3", "h4", "p", "b", "strong", "code", "pre", "details", "summary", "ul", "li",
                "blockquote", "table", "thead", "tbody", "tr", "th", "td", "br"}
SHOWN_AS_IS = [text for text in MARKUP if text.isprintable() and "##" not in text]


def render(*arguments, stdin=""):
    markdown = testglean("-f", "markdown", *arguments, stdin=stdin).stdout
    extensions = [word for name in ["table", "autolink", "strikethrough", "tasklist"] for word in ["-e", name]]
    html = subprocess.run([tool("cmark-gfm"), "--unsafe", *extensions], input=markdown.encode(), capture_output=True,
                          check=True).stdout
    return ElementTree.fromstring(b"<body>" + html.replace(b"<br>", b"<br/>") + b"</body>")


def texts(page, path):
    return ["".join(element.itertext()) for element in page.iterfind(path)]


class Markdown(unittest.TestCase):
    def assert_only_our_elements(self, page):
        self.assertEqual({element.tag for element in page.iter()} - OUR_ELEMENTS, set())

    def test_real_logs_give_a_well_formed_page(self):
        for log in all_logs():
            with self.subTest(log.name):
                page = render(log)
                self.assert_only_our_elements(page)
                self.assertEqual(page[0].tag, "h2")

    def test_markup_in_a_failure_is_shown_as_text(self):
        page = render(stdin=markup_log())
        self.assert_only_our_elements(page)
        self.assertEqual(len(page.findall("details/pre")), len(MARKUP))
        for text in SHOWN_AS_IS:
            self.assertIn(f"ValueError: {text}", texts(page, "h4"))
            self.assertIn(markup_id(text), texts(page, "details/summary/code"))
            self.assertIn(f"E       ValueError: {text}\n", "".join(texts(page, "details/pre")))

    def test_markup_in_a_table_stays_in_its_cell(self):
        reasons = [text for text in SHOWN_AS_IS if not re.search(r"[\\']|^::", text)]
        log = unittest_log([(f"m.C.test_{number}", "skipped", text) for number, text in enumerate(reasons)])
        page = render("--status", "skipped", stdin=log)
        self.assert_only_our_elements(page)
        self.assertEqual(texts(page.findall("table")[-1], "tbody/tr/td[2]"), reasons)

    def test_markup_in_a_cause_stays_in_its_cell(self):
        page = render("--by", "cause", stdin=markup_log())
        self.assert_only_our_elements(page)
        self.assertEqual(len(page.findall("table/tbody/tr")), len(MARKUP))
        self.assertIn("ValueError: a|b", texts(page, "table/tbody/tr/td[2]"))

    def test_a_page_that_was_fitted_is_well_formed(self):
        for size in range(100, 5000, 350):
            with self.subTest(size):
                self.assert_only_our_elements(render("--max-bytes", size, stdin=markup_log()))
