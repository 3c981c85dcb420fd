"""The page of testglean history in headless Chromium."""
import json

from change import NIGHTLY, verbose_log
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from support import FolderCase, testglean
from test_browser import start_browser

# The heights of the bars in the first row, from left to right, as fractions of the row.
BARS = """
    const canvas = document.querySelector("canvas");
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const painted = new Array(width).fill(0);
    for (let i = 0; i < width * height; i++) painted[i % width] += data[4 * i + 3] > 0;
    return painted.filter((count, x) => count && !painted[x - 1]).map((count) => count / height);
"""
PASSED, RETRIED, FAILED = 0.4, 0.7, 1


class Grid(FolderCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.assertEqual([entry for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"], [])

    def open(self, source="-", stdin=""):
        page = self.write("history.html", testglean("history", "-f", "html", source, stdin=stdin).stdout)
        self.browser.get(page.as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def ids(self):
        return self.browser.execute_script("return [...document.querySelectorAll('td code')].map(c => c.textContent)")

    def point_at(self, x):
        canvas = self.find("canvas")
        from_centre = x - canvas.size["width"] // 2
        return webdriver.ActionChains(self.browser).move_to_element_with_offset(canvas, from_centre, 0)

    def test_bars_show_results_and_name_their_logs(self):
        self.open(NIGHTLY)
        self.assertEqual(self.browser.execute_script(BARS), [PASSED, FAILED, RETRIED, FAILED, PASSED, RETRIED])
        self.point_at(36).perform()
        self.assertRegex(self.find("#readout").get_attribute("textContent"), r"Run 2: failed in .*2\.log")

    def test_filters(self):
        self.open(NIGHTLY)
        Select(self.find("#kind")).select_by_value("failures")
        self.assertEqual(len(self.ids()), 4)
        self.find("#search").send_keys("TOTAL")
        self.assertEqual(self.ids(), ["tests/test_shop.py::TestCart::test_total"])

    def test_one_failure_in_thousands_of_runs_can_be_found(self):
        self.open(stdin="".join(verbose_log(test_a="FAIL" if n == 3 else "ok") for n in range(5000)))
        bars = self.browser.execute_script(BARS)
        self.assertEqual((bars[0], bars.count(FAILED)), (FAILED, 1))
        for _ in range(2):
            self.point_at(2).click().perform()
        self.assertEqual(self.browser.execute_script(BARS)[:5], [PASSED, PASSED, PASSED, FAILED, PASSED])
        self.find("#whole").click()
        self.assertEqual(self.browser.execute_script(BARS), bars)

    def test_rows_come_a_page_at_a_time(self):
        self.open(stdin=verbose_log(**{f"test_{n}": "ok" for n in range(5000)}))
        self.find("#more").click()
        self.assertEqual((len(self.ids()), self.find("#shown").text), (200, "200 of 5000 shown"))

    def test_log_text_stays_text(self):
        markup = "</script><img src=x><!--"
        self.open(stdin=json.dumps({"type": "test", "source": markup, "run": 1, "id": markup, "classname": "",
                                    "name": "t", "status": "passed"}))
        self.point_at(2).perform()
        self.assertEqual((self.ids(), self.find("#readout").text), ([markup], f"Run 1: passed in {markup}"))

    def test_an_empty_history(self):
        self.open(stdin=verbose_log())
        self.assertEqual(self.find("#shown").text, "0 of 0 shown")
