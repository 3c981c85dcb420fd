"""The html report in headless Chromium."""
import os

from awkward import KILLED_LOG, MARKUP, markup_id, markup_log, unittest_log
from inputs import PYTORCH_LOG, all_logs, tool
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait
from support import FolderCase, records, testglean

SHOP_LOG = unittest_log([
    *((f"shop.Cart.test_add_{number}", "passed", "") for number in range(60)),
    *((f"shop.Bank.test_pay_{number}", "error", f"port {5000 + number} refused") for number in range(7)),
    ("shop.Bank.test_audit", "error", "no ledger"),
    *((f"shop.Till.test_print_{number}", "skipped", "no printer") for number in range(3)),
    ("shop.Till.test_scan", "skipped", "no scanner"),
])


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = tool("chromium")
    for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "disable-dev-shm-usage", "window-size=1200,900"]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(tool("chromedriver")), options=options)


class Browser(FolderCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [], "a script failed, or the page tried to load something")

    def open(self, *arguments, stdin=""):
        page = self.write("report.html", testglean("-f", "html", *arguments, stdin=stdin).stdout)
        self.browser.get(page.as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", selector)

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def emulate(self, command, undo, **settings):
        self.browser.execute_cdp_cmd(f"Emulation.{command}", settings)
        self.addCleanup(self.browser.execute_cdp_cmd, f"Emulation.{undo}", {})

    def test_totals_match_the_log(self):
        for log in all_logs():
            with self.subTest(log.name):
                runs, tests = records(testglean("-f", "jsonl", log).stdout)
                self.open(log)
                self.assertEqual(self.texts("#totals .all b"), [f"{len(tests) + sum(r['unnamed'] for r in runs):,}"])
                for status in ["passed", "failed", "error", "skipped", "xfailed", "xpassed"]:
                    count = sum(test["status"] == status for test in tests)
                    self.assertEqual(self.texts(f"#totals .{status} b"), [f"{count:,}"] if count else [])

    def test_failures_are_grouped_with_the_first_traceback_open(self):
        self.open(stdin=SHOP_LOG)
        self.assertEqual(self.texts("#verdict, #states"), ["Failed", "1 run, verified"])
        self.assertEqual(self.texts(".cause > summary > *"),
                         ["7 tests", "OSError: port 5000 refused", "numbers vary",
                          "1 test", "OSError: no ledger", "shop.Bank.test_audit"])
        self.assertIn('File "tests/test_shop.py", line 12', self.find(".cause pre").text)

    def test_search_and_filters_combine(self):
        self.open(stdin=SHOP_LOG)
        self.find("#filters .error").click()
        self.find("#filters .skipped").click()
        self.assertEqual(self.texts("#matches"), ["12 of 72"])
        self.find("#search").send_keys("BANK ledger")
        self.assertEqual(self.texts("#list .name"), ["shop.Bank.test_audit"])
        self.find("#filters .error").click()
        self.assertEqual(self.texts("#list"), ["No test matches."])

    def test_a_skip_reason_leads_to_its_tests(self):
        self.open(stdin=SHOP_LOG)
        self.assertEqual(self.texts("#skip-bars span"), ["no printer", "3", "no scanner", "1"])
        self.find("#skip-bars .bar").click()
        self.assertEqual(self.texts("#list .name"), [f"shop.Till.test_print_{number}" for number in range(3)])
        self.find("#scope").click()
        self.assertEqual(self.texts("#matches"), ["72 of 72"])

    def test_the_chart_and_the_order_show_where_the_time_went(self):
        _, tests = records(testglean("-f", "jsonl", PYTORCH_LOG).stdout)
        slowest = max(tests, key=lambda test: test["duration"] or 0)["id"]
        self.open(PYTORCH_LOG)
        self.find("#time-by [value=tests]").click()
        self.assertEqual(self.texts("#time-bars span")[0], slowest)
        self.find("#order [value=slowest]").click()
        self.assertEqual(self.texts("#list .name")[0], slowest)

    def test_the_keyboard_is_enough(self):
        self.open(stdin=SHOP_LOG)
        self.press("/", "audit", Keys.TAB, Keys.TAB, Keys.SPACE)
        self.assertEqual(self.texts("#filters [aria-pressed=true]"), ["8 error"])
        self.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
        [traceback] = WebDriverWait(self.browser, 60).until(lambda _: self.texts("#list pre"))
        self.assertIn("OSError: no ledger", traceback)

    def test_showing_more_moves_the_focus_to_the_first_new_row(self):
        self.open(stdin=SHOP_LOG)
        self.find("#list .more").send_keys(Keys.ENTER)
        self.assertEqual(len(self.texts("#list .name")), 72)
        self.assertEqual(self.texts(":focus .name"), ["shop.Cart.test_add_25"])

    def test_log_text_stays_text(self):
        self.open(stdin=markup_log())
        self.browser.execute_script("for (const row of document.querySelectorAll('details')) row.open = true")
        WebDriverWait(self.browser, 60).until(lambda _: len(self.texts("#list .outcome")) == len(MARKUP))
        self.assertEqual(self.texts("#list .name"), [markup_id(text) for text in MARKUP])
        self.assertEqual(self.texts("#list mark"), [f"E       ValueError: {text}" for text in MARKUP])
        self.assertEqual((self.browser.title, len(self.texts("script, img"))), ("Failed: stdin", 2))

    def test_a_dead_run_is_red_at_the_top(self):
        self.open(stdin=KILLED_LOG)
        self.assertEqual(self.texts("#verdict, #states, #remarks b"), ["Failed", "1 run, incomplete", "incomplete"])

    def test_an_empty_report_says_so(self):
        self.open(stdin="hello\n")
        self.assertEqual(self.find("#states").text, "no test run found")
        self.assertEqual(self.find("main").text, "")

    def test_follows_the_colour_scheme(self):
        self.open(stdin=SHOP_LOG)
        brightness = {}
        for scheme in ["light", "dark"]:
            self.emulate("setEmulatedMedia", "setEmulatedMedia",
                         features=[{"name": "prefers-color-scheme", "value": scheme}])
            brightness[scheme] = int(self.find("body").value_of_css_property("background-color").split(",")[1])
        self.assertGreater(brightness["light"], 200)
        self.assertLess(brightness["dark"], 50)

    def test_fits_a_phone(self):
        self.emulate("setDeviceMetricsOverride", "clearDeviceMetricsOverride", width=360, height=700,
                     deviceScaleFactor=1, mobile=False)
        for log in all_logs():
            with self.subTest(log.name):
                self.open(log)
                self.assertLessEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 360)

    def test_200000_tests_make_a_small_page_that_can_be_searched(self):
        self.open(stdin=unittest_log([(f"m.C{number // 50}.test_{number}", "passed" if number % 10 else "error", "x")
                                      for number in range(200000)]))
        self.assertLess(self.browser.execute_script("return document.querySelectorAll('*').length"), 1000)
        self.find("#search").send_keys("test_199999")
        self.assertEqual(self.texts("#matches, #list .name"), ["1 of 200,000", "m.C3999.test_199999"])
