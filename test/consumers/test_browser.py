"""The html report, in Chromium and in Firefox."""
import itertools
import json
import sys

from awkward import KILLED_LOG, MARKUP, markup_id, markup_log, rule, stored_run, unittest_log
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
MANY_CAUSES = [(f"m.C.test_{word}", "error", f"no {word}")
               for word in map("".join, itertools.product("abcdefg", repeat=2))]
TILES = "#totals .tile"


class Report(PageCase):
    def appearance(self):
        return (self.script("return document.body.innerText"), self.texts("[aria-pressed=true]"),
                self.values("input, select"))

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

    def test_search_finds_the_classname(self):
        self.open(PYTORCH_LOG, view="#q=test_convolution")
        self.assertEqual(self.texts("#matches"), ["583 of 18,389"])

    def test_a_link_to_the_row_that_opens_by_default_survives_a_rebuild(self):
        page = self.make(stdin=unittest_log(MANY_CAUSES))
        self.visit(page.as_uri())
        self.click(".cause .copy")
        self.eventually(lambda: "Copy link" in self.texts(".copy"), False)
        link = self.browser.current_url
        page.write_bytes(self.make(stdin=unittest_log(MANY_CAUSES[::-1])).read_bytes())
        self.visit(link)
        self.assertEqual(self.texts(".cause[open] .name"), ["m.C.test_gg", "m.C.test_aa"])
        self.assert_in_view(".cause[open]:nth-last-child(2)")

    def test_a_link_pasted_into_an_open_tab_scrolls_to_its_row(self):
        self.open(stdin=SHOP_LOG)
        start = self.browser.current_url
        self.click("#list .more")
        self.click("#list .test:last-child summary")
        self.eventually(lambda: self.texts("#list [open] .name"), ["shop.Desk.test_print"])
        link = self.browser.current_url
        self.visit(start)
        self.paste(link)
        self.assert_in_view("#list [open]")

    def test_a_filter_keeps_a_failure_that_was_opened_behind_show_more(self):
        alike = [(f"m.D.test_{number}", "error", "no disk") for number in range(9)]
        self.open(stdin=unittest_log(MANY_CAUSES + alike))
        for parent, name in (".nested", "m.D.test_8"), ("#failures-list", "m.C.test_gb"):
            self.click(f"{parent} > .more")
            self.click(f"{parent} > details:last-of-type > summary")
            self.eventually(lambda: name in self.texts("#failures [open] > summary .name"), True)
        self.click(f"{TILES}.error")
        self.assertEqual(self.texts("#failures [open] > summary .name"), ["m.D.test_8", "m.C.test_gb"])
        self.click("#failures-list > .more")
        self.assertEqual(self.texts(".cause > summary .name"), [name for name, _, _ in MANY_CAUSES[:44]])

    def test_a_phone_shows_all_of_an_id(self):
        names = [f"m.C.test_{'very_long_' * length}[{currency}]" for length in (19, 70) for currency in ("EUR", "USD")]
        self.resize(self.phone)
        self.open(stdin=unittest_log([(name, "passed", "") for name in names]))
        self.assert_whole("#list .test:nth-child(-n + 2) .name", names[:2])
        self.assertEqual([name[-5:] for name in self.texts("#list .name")], ["[EUR]", "[USD]"] * 2)
        self.click("#list .test:last-child summary")
        self.eventually(lambda: self.texts("#list pre"), names[3:])

    def test_an_env_that_skipped_a_test_is_not_said_to_pass_it(self):
        self.open(stdin=in_envs("tox.log", py310=verbose_log(test_a="ok"), py311=verbose_log(test_a="FAIL"),
                                py312=verbose_log(test_a="skipped 'no'").replace("OK", "OK (skipped=1)")))
        self.assertEqual(self.texts("#failures .envs"), ["fails in py311 but not in py310; skipped in py312"])

    def test_an_env_whose_run_has_no_tests_says_so(self):
        self.open(stdin=in_envs("tox.log", py311=verbose_log(test_a="ok"), py312=verbose_log()))
        self.assertRegex(self.texts("#envs .chip")[1], "^py312 .*no tests$")
        self.click("#envs .chip:last-child")
        self.assertEqual(self.texts("#list"), ["py312: unittest ran no tests"])

    def test_an_env_that_printed_no_run_is_listed_and_says_why(self):
        self.open(stdin="py311: commands[0]> python -m unittest -v\n" + verbose_log(test_a="FAIL") +
                  "py311: exit 1 (0.54 seconds) /src> python -m unittest -v pid=7\n"
                  "  py311: FAIL code 1 (0.93=setup[0.38]+cmd[0.54] seconds)\n"
                  "  py312: OK (0.60=setup[0.15]+cmd[0.45] seconds)\n"
                  "  py313: SKIP (0.01 seconds)\n"
                  "  evaluation failed :( (0.96 seconds)\n")
        self.assertEqual(self.texts("#envs .chip"),
                         ["py311 1 of 1 failing", "py312 passed · no tests shown", "py313 skipped · no tests shown"])
        self.click("#envs .chip:last-child")
        self.assertEqual(self.texts("#list"), ["py313 was skipped, so it ran no tests."])

    def test_a_crashed_run_opens_at_its_death(self):
        self.open(SAMPLES / "unittest-crash.log")
        self.assertEqual(self.texts(".cause[open] .name"), ["tests.test_loans.Shelves.test_stocktaking"])
        self.assertIn("Segmentation fault", self.texts(".cause[open] pre")[-1])

    def test_a_command_that_died_opens_at_its_death_and_names_no_log(self):
        self.write("test_it.py", "import os\ndef test_a(): 1 / 0\ndef test_b(): 1 / 0\ndef test_c(): os.abort()\n")
        testglean("-o", "it.html", "--check", "--exec", sys.executable, "-m", "pytest", cwd=self.folder)
        self.visit((self.folder / "it.html").as_uri())
        self.assertEqual(self.texts(".cause[open] .name"), ["test_it.py::test_c"])
        self.assertEqual(self.find(".cause").text.count("the run died"), 1)
        self.assertNotIn("stdin", self.find("body").text)

    def test_a_chain_opens_at_its_last_exception(self):
        frames = 'Traceback (most recent call last):\n' + '  File "a.py", line 1, in f\n    f()\n' * 40
        link = "\n\nDuring handling of the above exception, another exception occurred:\n\n"
        for last in "ValueError: outer", "shop.DoesNotExist: outer":
            self.open(stdin=unittest_log([("m.C.test_a", "error", f"inner{link}{frames}{last}")]))
            self.eventually(lambda: self.script("""const block = [...document.querySelectorAll(".cause pre")].at(-1);
                return block.scrollHeight - block.scrollTop - block.clientHeight < 2 && block.scrollTop > 0"""), True)

    def test_text_cannot_reverse_what_follows_it(self):
        self.open(stdin=unittest_log([("m.C.test_a", "error", "\u202edessap \u2067x")]))
        self.assertEqual(self.texts(".message"), [r"OSError: \u202edessap \u2067x"])
        self.assertNotIn("\u202e", self.script("return document.body.innerText"))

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

    def test_a_run_in_doubt_is_passed_nowhere(self):
        self.open(stdin=stored_run(1, {"a": "passed"}, env="py311", doubt="the log was cut") +
                  stored_run(2, {"a": "passed"}, env="py312"))
        self.assertEqual(self.texts("#verdict, #remarks .note, #envs .chip, .run .badge:first-child"),
                         ["Unknown", "the log was cut", "py311 unknown · 1 test", "py312 passed · 1 test", "unknown",
                          "passed"])
        self.assertEqual(self.browser.title, "Unknown: ci.log")

    def test_an_ignored_failure_is_not_red(self):
        self.open(stdin=stored_run(1, {"a": "failed"}, env="py313", ignored=True, declared_failure=True))
        self.assertEqual(self.texts("#verdict, #traits .chip, #envs .chip, #failures, #list .badge:first-child"),
                         ["Passed", "1 ignored", "py313 ignored · 1 test", "ignored"])

    def test_a_selection_says_why_the_job_failed(self):
        self.open("--status", "passed", stdin=SHOP_LOG)
        verdict, reason = self.texts("#verdict, header .note")
        self.assertEqual(verdict, "Failed")
        self.assertIn("outside the selection", reason)

    def test_a_log_without_a_run_shows_how_it_ended(self):
        failure = {"id": "x", "classname": "testglean", "name": "x", "status": "error", "exception": "ImportError",
                   "message": "imp", "details": "    import imp\nImportError: imp"}
        self.open(stdin=json.dumps({"type": "empty_log", "format": 1, "source": "ci.log", "failure": failure}))
        self.assertEqual(self.texts("#verdict, #remarks mark"), ["Unknown", "ImportError: imp"])

    def test_properties_stand_with_the_report_or_with_their_run(self):
        self.open("-p", "commit=<b>c0ffee", stdin="".join(
            stored_run(number, {"a": "passed"}, properties={"shard": str(number)}) for number in (1, 2)))
        self.click(".run:last-child summary")
        self.eventually(lambda: self.texts(".properties"), ["commit <b>c0ffee", "shard 2"])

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

    def test_an_empty_report_says_why(self):
        deselected = "\n".join([rule("test session starts"), "collected 5 items / 5 deselected / 0 selected", "",
                                rule("5 deselected in 0.01s"), ""])
        for log, options, reason in [("hello\n", [], "No test run was found in stdin."),
                                     (deselected, [], "pytest ran no tests (5 deselected)"),
                                     (SHOP_LOG, ["--match", "nothing"], "select no test")]:
            self.open(*options, stdin=log)
            self.assertIn(reason, self.find("#emptiness").text)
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


class InChromium(Chromium, Report):
    """With the slow tests, which are of the data and not of a browser."""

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

    def test_200000_tests_make_a_small_page_that_can_be_searched(self):
        self.open(stdin=unittest_log([(f"m.C{number // 50}.test_{number}", "passed" if number % 10 else "error", "x")
                                      for number in range(200000)]))
        self.assertLess(self.script("return document.querySelectorAll('*').length"), 1000)
        self.find("#search").send_keys("test_199999")
        self.assertEqual(self.texts("#matches, #list .name"), ["1 of 200,000", "m.C3999.test_199999"])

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
