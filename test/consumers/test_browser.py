"""The html report, in Chromium and in Firefox."""
import json

from awkward import KILLED_LOG, MARKUP, markup_id, markup_log, unittest_log
from browsers import Chromium, Firefox, PageCase, only_with_a_browser
from change import NIGHTLY, verbose_log
from inputs import PYTORCH_LOG, all_logs
from selenium.webdriver.common.keys import Keys
from support import SAMPLES, records, testglean
from test_history import in_envs

load_tests = only_with_a_browser

SHOP_LOG = unittest_log([
    *((f"shop.Cart.test_add_{number}", "passed", "") for number in range(60)),
    *((f"shop.Bank.test_pay_{number}", "error", f"port {5000 + number} refused") for number in range(7)),
    ("shop.Bank.test_audit", "error", "no ledger\nlook under the mattress"),
    *((f"shop.Till.test_print_{number}", "skipped", "no printer") for number in range(3)),
    ("shop.Till.test_scan", "skipped", "no scanner"),
    ("shop.Desk.test_print", "skipped", "no printer"),
])
TILES = "#totals .tile"


class Report(PageCase):
    def appearance(self):
        return (self.script("return document.body.innerText"), self.texts("[aria-pressed=true]"),
                self.values("input, select"))

    def test_the_tiles_match_the_log_and_add_up(self):
        for log in all_logs():
            with self.subTest(log.name):
                runs, tests = records(testglean("-f", "jsonl", log).stdout)
                self.open(log)
                total, *parts = (int(text.replace(",", "")) for text in self.texts(f"{TILES} b") or ["0"])
                self.assertEqual((total, sum(parts)), (len(tests) + sum(run["unnamed"] for run in runs),) * 2)
                if total == len(tests):
                    for status in {test["status"] for test in tests}:
                        count = sum(test["status"] == status for test in tests)
                        self.assertEqual(self.texts(f"{TILES}.{status} b"), [f"{count:,}"])

    def test_failures_are_grouped_with_the_first_traceback_open(self):
        self.open(stdin=SHOP_LOG)
        self.assertEqual(self.texts("#verdict, #states"), ["Failed", "1 run, verified"])
        self.assertEqual(self.texts(".cause > summary :is(.badge, code, .number)"),
                         ["7 tests", "OSError: port 5000 refused", "messages vary",
                          "error", "OSError: no ledger", "shop.Bank.test_audit"])
        self.assertIn('File "tests/test_shop.py", line 12', self.find(".cause pre").text)

    def test_the_url_holds_the_whole_view(self):
        page = self.make(stdin=SHOP_LOG)
        for url in page.as_uri(), self.serve(page):
            with self.subTest(url):
                self.visit(url)
                self.find("#search").send_keys("shop test")
                for control in [f"{TILES}.error", f"{TILES}.passed", "#order [value=slowest]", "#wrap", "#list .more",
                                ".cause summary", "#list .test:last-child summary"]:
                    self.click(control)
                self.eventually(lambda: len(self.texts("#list pre")), 1)
                chosen = self.appearance()
                self.browser.refresh()
                self.assertEqual(self.appearance(), chosen)
                self.visit(self.browser.current_url)
                self.assertEqual(self.appearance(), chosen)
                self.assertGreater(self.script("return scrollY"), 0)

    def test_back_undoes_a_search_as_one_step(self):
        self.open(stdin=SHOP_LOG)
        self.click(f"{TILES}.skipped")
        before = self.appearance()
        self.find("#search").send_keys("scan")
        after = self.appearance()
        self.browser.back()
        self.eventually(self.appearance, before)
        self.browser.forward()
        self.eventually(self.appearance, after)

    def test_after_back_from_another_page_the_controls_are_applied(self):
        self.open(stdin=SHOP_LOG)
        self.find("#search").send_keys("audit")
        self.click("#order [value=slowest]")
        self.browser.get(self.make(stdin=KILLED_LOG).as_uri())
        self.browser.back()
        self.eventually(lambda: (self.values("#search, #order"), self.texts("#matches")),
                        (["audit", "slowest"], ["1 of 73"]))

    def test_a_url_made_for_another_report_does_no_harm(self):
        self.open(stdin=SHOP_LOG, view='#run=9&skip=x&test=-1&order=odd&time=odd&status=odd&open="]&more=tests&%')
        self.assertEqual(self.texts("#list"), ["No test matches."])
        self.click("#scopes .link")
        self.assertEqual(self.texts("#matches"), ["73 of 73"])

    def test_counts_and_skip_reasons_follow_the_search(self):
        self.open(stdin=SHOP_LOG)
        self.click(f"{TILES}.skipped")
        self.assertEqual(self.texts("#skip-bars span"), ["no printer", "4", "no scanner", "1"])
        self.find("#search").send_keys("TILL shop")
        self.assertEqual(self.texts(TILES), ["4of 73 tests", "0errors", "0passed", "4skipped"])
        self.assertEqual(self.texts("#skip-bars span, #failures"), ["no printer", "3", "no scanner", "1"])
        self.click("#skip-bars .bar")
        self.assertEqual(self.values("#search"), ["TILL shop"])
        self.assertEqual(self.texts("#list .name"), [f"shop.Till.test_print_{number}" for number in range(3)])
        self.click("#scopes .scope")
        self.assertEqual(self.texts("#matches"), ["4 of 73"])

    def test_search_finds_the_second_line_of_a_message(self):
        self.open(stdin=SHOP_LOG, view="#q=mattress")
        self.assertEqual(self.texts(".name"), ["shop.Bank.test_audit"] * 2)

    def test_a_description_is_shown_and_found(self):
        test = {"type": "test", "source": "a", "run": 1, "id": "m.C.t", "classname": "m.C", "name": "t",
                "status": "passed", "description": "Fees stop growing."}
        self.open(stdin=json.dumps(test), view="#q=growing")
        self.assertEqual(self.texts("#list .description"), ["Fees stop growing."])

    def test_long_text_takes_a_few_lines_and_can_be_read_whole(self):
        text = "word " * 1700 + "x" * 8500 + " end"
        log = unittest_log([("m.C.test_" + "n" * 5000, "error", text), ("m.C.test_b", "skipped", text)])
        self.resize(self.phone)
        self.open(stdin=log)
        self.assert_fits()
        self.assertLess(self.script("return Math.max(...[...document.querySelectorAll('summary, .bar')]"
                                    ".map((node) => node.offsetHeight))"), 200)
        self.assertIn(text, self.texts(".cause pre")[-1])
        overflows = "return [...document.querySelectorAll('pre')].some((node) => node.scrollWidth > node.clientWidth)"
        self.assertFalse(self.script(overflows))
        self.click("#wrap")
        self.assertTrue(self.script(overflows))
        self.assert_fits()

    def test_runs_are_told_apart_by_log_each_with_its_failures(self):
        self.open(NIGHTLY, self.write("empty.log", "pip failed\n"))
        self.assertEqual([name[-5:] for name in self.texts(".run .name")], [*(f"{n}.log" for n in "123456y")])
        self.assertEqual(self.texts(".run .badge"), ["failed", "verified"] * 6 + ["no run"])
        self.assertEqual(self.texts(".run .reason")[4], "test_currencies, test_total")
        colour = self.find(f"{TILES}.passed b").value_of_css_property("color")
        for badge in "#states", ".run .state":
            self.assertNotEqual(self.find(badge).value_of_css_property("color"), colour)
        self.click(".run:nth-child(5) summary")
        self.eventually(lambda: len(self.texts(".run .test")), 2)
        self.click(".run .link")
        self.assertEqual(self.texts("#matches"), ["9 of 54"])

    def test_a_test_that_fails_in_some_envs_is_listed_once(self):
        failing, passing = verbose_log(test_a="FAIL", test_b="ok"), verbose_log(test_a="ok", test_b="ok")
        self.open(stdin=in_envs("tox.log", py310=failing, py311=failing, py312=passing))
        self.assertEqual(self.texts("#failures summary :is(.name, .envs)"),
                         ["m.C.test_a", "fails in py310 py311 but not in py312"])
        self.assertEqual(self.texts("#envs .chip"),
                         ["py310 1 of 2 failing", "py311 1 of 2 failing", "py312 passed · 2 tests"])
        self.click("#envs .passed")
        self.assertEqual(self.texts("#failures, #matches"), ["2 of 6"])

    def test_a_run_that_never_started_shows_its_traceback(self):
        [run], _ = records(testglean("-f", "jsonl", stdin=verbose_log()).stdout)
        run.update(note="conftest.py did not import", declared_failure=True, failure={
            "id": "conftest", "classname": "testglean", "name": "conftest", "status": "error",
            "message": "conftest.py did not import", "details": "    import imp\nE   ModuleNotFoundError: imp"})
        self.open(stdin=json.dumps(run))
        self.assertEqual(self.texts("#verdict, #remarks :is(.note, mark)"),
                         ["Failed", "conftest.py did not import", "E   ModuleNotFoundError: imp"])

    def test_a_dead_run_says_so_at_the_top_whether_or_not_a_test_is_red(self):
        for log in KILLED_LOG, (SAMPLES / "unittest-dots-crash.log").read_text():
            [run], _ = records(testglean("-f", "jsonl", stdin=log).stdout)
            self.open(stdin=log)
            self.assertEqual(self.texts("header :is(#verdict, #states, .remark b, .note)"),
                             ["Failed", "1 run, incomplete", "incomplete", run["note"]])

    def test_known_failures_are_listed_apart(self):
        self.open("--known", self.write("known", "*test_pay_*\n"), stdin=SHOP_LOG)
        self.assertEqual(self.texts("#traits .chip, #failures-count, #known-count"),
                         ["7 known", "1 test, 1 cause", "7 tests, 1 cause"])
        self.assertEqual(self.texts(f"{TILES}.error b"), ["8"])

    def test_unnamed_tests_stand_under_their_status(self):
        self.open(SAMPLES / "unittest-dots.log", view="#status=passed")
        [passed] = self.texts(f"{TILES}.passed b")
        self.assertEqual(self.texts("#list .name"), [f"{passed} unnamed tests"])

    def test_the_chart_and_the_order_show_where_the_time_went(self):
        _, tests = records(testglean("-f", "jsonl", PYTORCH_LOG).stdout)
        slowest = max(tests, key=lambda test: test["duration"] or 0)["id"]
        self.open(PYTORCH_LOG)
        self.click("#time-by [value=test]")
        self.assertEqual(self.texts("#time-bars span")[0], slowest)
        self.click("#order [value=slowest]")
        self.assertEqual(self.texts("#list .name")[0], slowest)

    def test_the_keyboard_is_enough(self):
        self.open(stdin=SHOP_LOG)
        self.press(Keys.TAB, Keys.TAB, Keys.SPACE)
        self.assertEqual(self.texts(f"{TILES}[aria-pressed=true]:focus"), ["8errors"])
        self.press("/", "audit")
        self.find("#order").send_keys(Keys.TAB)
        self.press(Keys.ENTER)
        self.eventually(lambda: ["OSError: no ledger" in text for text in self.texts("#list pre")], [True])

    def test_showing_more_moves_the_focus_to_the_first_new_row(self):
        self.open(stdin=SHOP_LOG)
        self.find("#list .more").send_keys(Keys.ENTER)
        self.assertEqual(len(self.texts("#list .name")), 73)
        self.assertEqual(self.texts(":focus .name"), ["shop.Cart.test_add_25"])

    def test_log_text_stays_text(self):
        self.open(stdin=markup_log())
        self.script("for (const row of document.querySelectorAll('details')) row.open = true")
        self.eventually(lambda: len(self.texts("#list .outcome")), len(MARKUP))
        self.assertEqual(self.texts("#list .name"), [markup_id(text) for text in MARKUP])
        self.assertEqual(self.texts("#list mark"), [f"E       ValueError: {text}" for text in MARKUP])
        self.assertEqual((self.browser.title, self.script("return document.querySelectorAll('script, img').length")),
                         ("Failed: stdin", 2))

    def test_an_empty_report_says_so(self):
        self.open(stdin="hello\n")
        self.assertEqual(self.find("#states").text, "no test run found")
        self.assertEqual(self.find("main").text, "")

    def test_fits_a_phone_and_names_each_closed_failure(self):
        self.resize(self.phone)
        closed = ".cause:not([open]) > summary"
        for log in NIGHTLY, PYTORCH_LOG, SAMPLES / "unittest-crash.log", SAMPLES / "pytest.log":
            with self.subTest(log.name):
                self.open(log)
                self.assert_fits()
                self.assertEqual(len(self.texts(f"{closed} .name")), len(self.texts(closed)))
        self.assertIn("tests/test_loans.py::Fees::test_cap", self.texts(f"{closed} .name"))

    def test_200000_tests_make_a_small_page_that_can_be_searched(self):
        self.open(stdin=unittest_log([(f"m.C{number // 50}.test_{number}", "passed" if number % 10 else "error", "x")
                                      for number in range(200000)]))
        self.assertLess(self.script("return document.querySelectorAll('*').length"), 1000)
        self.find("#search").send_keys("test_199999")
        self.assertEqual(self.texts("#matches, #list .name"), ["1 of 200,000", "m.C3999.test_199999"])


class InChromium(Chromium, Report):
    def test_follows_the_colour_scheme(self):
        self.open(stdin=SHOP_LOG)
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.setEmulatedMedia", {})
        brightness = {}
        for scheme in ["light", "dark"]:
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                         {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
            brightness[scheme] = int(self.find("body").value_of_css_property("background-color").split(",")[1])
        self.assertGreater(brightness["light"], 200)
        self.assertLess(brightness["dark"], 50)


class InFirefox(Firefox, Report):
    pass
