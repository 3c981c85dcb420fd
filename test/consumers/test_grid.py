"""The page of testglean history, in Chromium and in Firefox."""
import json
import random
import re

from awkward import KILLED_LOG
from browsers import WIDE, Chromium, Firefox, PageCase, only_with_a_browser
from change import NIGHTLY, verbose_log
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.keys import Keys
from support import testglean
from test_history import in_envs

load_tests = only_with_a_browser

# The heights of the bars in the first test's row, from left to right, as fractions of the row.
BARS = """
    const canvas = document.querySelector("#rows canvas");
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const painted = new Array(width).fill(0);
    for (let i = 0; i < width * height; i++) painted[i % width] += data[4 * i + 3] > 0;
    return painted.filter((count, x) => count && !painted[x - 1]).map((count) => Math.round(10 * count / height) / 10);
"""
PASSED, RETRIED, FAILED = 0.4, 0.7, 1
CELL = "#cell :is(b, p, pre, .note)"


def stored(source, tests, run=1, **run_keys):
    """JSON Lines of one run. A test is its name and further keys."""
    common = {"source": source, "run": run}
    rows = [{"type": "run", "format": 1, "runner": "unittest", "state": "verified", **common, **run_keys},
            *({"type": "test", "id": name, "classname": "", "name": name, **common, **keys} for name, keys in tests)]
    return "".join(json.dumps(row) + "\n" for row in rows)


def nights(numbers, count=70):
    """A log for each night. Test N fails from night N on, with a message of two lines."""
    failure = {"status": "failed", "exception": "OSError", "message": "no disk", "details": "OSError: no disk\nin /srv"}
    return "".join(stored(f"{night}.log", [(f"t{n:02}", failure if n <= night else {"status": "passed"})
                                           for n in range(1, count + 1)]) for night in numbers)


class Grid(PageCase):
    command = ["history"]

    def offset(self, share):
        """The first test's bars, and where `share` of their width is, from their centre."""
        strip = self.find("#rows .strip")
        self.script("arguments[0].scrollIntoView({block: 'center'})", strip)
        return strip, round((share - 0.5) * strip.size["width"]), 0

    def click_at(self, share):
        webdriver.ActionChains(self.browser).move_to_element_with_offset(*self.offset(share)).click().perform()

    def appearance(self):
        return self.texts("header, main, [aria-pressed=true]"), self.values("input"), self.script(BARS)

    def test_a_red_cell_gives_its_message_and_its_log(self):
        self.open(NIGHTLY, view="#q=payment")
        self.assertEqual(self.script(BARS), [PASSED, FAILED, RETRIED, FAILED, PASSED, RETRIED])
        self.assertEqual(self.texts("#axis span"), list("123456"))
        self.click_at(0.25)
        heading, where, message = self.texts(CELL)
        self.assertEqual((heading, message), ("Run 2: failed", "TimeoutError: the bank did not answer"))
        line = int(re.match(r".*/2\.log:(\d+)", where)[1])
        self.assertIn("test_payment", (NIGHTLY / "2.log").read_text().splitlines()[line - 1])

    def test_rows_say_what_broke_and_since_when(self):
        self.open(NIGHTLY)
        self.assertEqual(self.texts(".trend"),
                         ["broken since run 5", "broken since run 1 or earlier", "flaky", "fixed in run 5"])
        self.assertEqual(self.texts(".tile"), ["10tests", "2failing", "1flaky", "0slower", "1fixed"])
        self.click(".trend")
        self.assertEqual(self.texts(CELL)[::2], ["Run 5: failed", "AssertionError: 7 != 10"])

    def test_a_range_has_the_commands_figures_for_its_logs_and_its_flips_and_trends_for_all(self):
        chance = random.Random(14)
        kinds = [{"status": "passed"}] * 3 + [{"status": "failed"}] * 3 + [
            {"status": "skipped"}, {"status": "xfailed"}, {"status": "error", "retries": [{"status": "failed"}]}]
        retried = {"status": "passed", "retries": [{"status": "failed"}]}
        logs = [stored(f"{log}.log", [(f"t{test:02}", {**chance.choice(kinds + [retried] * (test < 5)),
                                                       "duration": chance.randrange(200) / 50})
                                      for test in range(40) if chance.random() < 0.85], unnamed=int(log == 3))
                for log in range(8)]
        page = self.make("-", stdin="".join(logs))
        whole = {}
        for first, last in (1, 8), (1, 4), (3, 6), (8, 8):
            with self.subTest(first=first, last=last):
                table = testglean("history", "-f", "markdown", "-", stdin="".join(logs[first - 1:last])).stdout
                expected = []
                for name, cells in re.findall(r"(?m)^\| <code>(\w+)</code> \|(.*)\|$", table):
                    runs, failures, flips, retries, _, median, p95, trend = map(str.strip, cells.split("|"))
                    trend, flips = whole.setdefault(name, (trend, flips))
                    expected.append([name, *filter(None, [trend]), runs, failures, flips, retries, median, p95])
                self.visit(f"{page.as_uri()}#from={first - 1}.log&to={last - 1}.log")
                shown = self.script("""return [...document.querySelectorAll("#rows .row")].map((row) =>
                    [...row.querySelectorAll(".name, .trend:not(.trend ~ .slower), .number")]
                        .map((node) => node.textContent))""")
                self.assertGreater(len(expected), 25)
                self.assertEqual(sorted(shown), sorted(expected))

    def test_the_url_holds_the_whole_view(self):
        page = self.make(NIGHTLY)
        for url in page.as_uri(), self.serve(page):
            with self.subTest(url):
                self.visit(url)
                self.click(".tile.failed")
                before = self.appearance()
                self.find("#from").send_keys("3", Keys.ENTER)
                self.browser.back()
                self.eventually(self.appearance, before)
                self.browser.forward()
                self.eventually(lambda: self.texts("#axis span"), list("3456"))
                self.find("#search").send_keys("TOTAL cart")
                self.click_at(0.9)
                chosen = self.appearance()
                self.assertEqual(self.texts("#rows .name, #cell b"),
                                 ["tests/test_shop.py::TestCart::test_total", "Run 6: failed"])
                self.visit(self.browser.current_url)
                self.assertEqual(self.appearance(), chosen)
                self.browser.get("about:blank")
                self.browser.back()
                self.eventually(self.appearance, chosen)

    def test_a_url_made_for_another_history_does_no_harm(self):
        self.open(NIGHTLY, view="#from=99&to=x&at=77.1.5&show=constructor&sort=odd&failed=1")
        self.assertEqual(self.texts("#axis span, #cell b"), [*"123456", "77.1.5 is not in this history"])

    def test_a_link_survives_a_rebuild(self):
        page = self.make("-", stdin=nights(range(1, 9)))
        self.visit(page.as_uri())
        self.find("#rows .strip").send_keys(Keys.DOWN, Keys.LEFT)
        cell = ".row:has(#cell) .name, #cell :is(b, p)"
        self.assertEqual(self.texts(cell), ["t07", "Run 7: failed", "7.log"])
        link = self.browser.current_url
        for numbers, count, expected in [(range(3, 66), 70, ["t07", "Run 5: failed", "7.log"]),
                                         (range(8, 12), 70, ["t07", "7.log is not in this history"]),
                                         (range(1, 9), 6, [])]:
            page.write_bytes(self.make("-", stdin=nights(numbers, count)).read_bytes())
            self.visit(link)
            self.assertEqual(self.texts(cell), expected)
            self.assert_in_view(".row:has(#cell)" if expected else "#lost")
        self.assertEqual(self.texts("#lost :is(b, .note)"), ["Not in this history", "t07"])

    def test_a_link_tells_apart_tests_that_share_an_id(self):
        alike = [("__main__.C.t", {"classname": f"{module}.C", "status": status})
                 for module, status in [("one", "failed"), ("two", "passed")]]
        self.open("-", stdin=stored("1.log", alike))
        self.find("#rows .strip").send_keys(Keys.DOWN)
        self.visit(self.browser.current_url)
        self.assertEqual(self.texts(".row:has(#cell) .reason, #cell b"), ["two.C", "Run 1: passed"])

    def test_what_is_chosen_is_in_view_after_each_key_and_a_pasted_link(self):
        page = self.make("-", stdin=nights(range(51, 61), 60))
        for width, keys in (WIDE, Keys.DOWN * 6 + Keys.UP * 14), (self.phone, Keys.DOWN * 5 + Keys.UP * 7):
            self.resize(width)
            self.visit(page.as_uri())
            self.find("#rows .row:nth-child(47) .strip").send_keys(Keys.ENTER)  # "Show more" follows row 50
            for key in keys + Keys.HOME:
                self.press(key)
                self.assert_in_view(".row:has(#cell)")
        self.paste(f"{page.as_uri()}#test=t50&at=55.log")
        self.assert_in_view(".row:has(#cell)")
        self.assertEqual(self.texts(".row:has(#cell) .name, #cell b"), ["t50", "Run 5: failed"])

    def test_a_bar_at_the_foot_of_the_window_brings_its_panel_into_view(self):
        self.open("-", stdin=nights(range(51, 61)))
        strip = self.find("#rows .row:nth-child(30) .strip")
        self.script("arguments[0].scrollIntoView({block: 'end'})", strip)
        strip.click()
        self.assert_in_view(".row:nth-child(30):has(#cell)")

    def test_the_arrow_keys_and_escape_work_from_the_buttons_of_the_panel(self):
        self.open(NIGHTLY)
        self.click_at(0.75)
        self.find("[data-key=older]").send_keys(Keys.LEFT, Keys.DOWN)
        self.assertEqual(self.texts(".row:has(#cell) .name, #cell b"),
                         ["tests/test_shop.py::TestCart::test_currencies", "Run 4: failed"])
        self.find("[data-key=older]").send_keys(Keys.ESCAPE)
        self.assertEqual((self.texts("#cell"), len(self.texts(".strip:focus"))), ([], 1))

    def test_the_top_row_leads_to_the_tests_that_failed(self):
        self.open("-", stdin=nights(range(1, 9)), view="#q=t70&at=3.log")
        self.assertEqual(self.texts("#cell :is(b, .name)"), ["Run 3: 3 tests failed", "t03", "t02", "t01"])
        self.click("[data-key=only]")
        self.assertEqual(self.texts("#scopes, #rows .name"), ["failed in run 3 ×", "t03", "t02", "t01"])
        self.click("#cell > .link")
        self.assertEqual(self.texts(".row:has(#cell) .name, #cell b"), ["t03", "Run 3: failed"])

    def test_columns_sort_and_a_cell_has_its_time(self):
        times = {"a": 0.5, "b": None, "c": 2, "d": 0.02}
        self.open("-", stdin=stored("1.log", [(name, {"status": "passed", "duration": times[name]}) for name in times]))
        for heading, order in ("median", "cadb"), ("median", "dacb"), ("id", "abcd"), ("id", "dcba"):
            self.click(f"[data-key='sort:{heading}']")
            self.assertEqual(self.texts("#rows .name"), list(order))
        self.find("#rows .strip").send_keys(Keys.ENTER)
        self.assertEqual(self.texts("#cell .time"), ["0.02s"])
        self.assertNotIn("--durations", self.find("#hint").text)

    def test_a_slower_test_is_marked_and_leads_to_where_it_slowed(self):
        self.open("-", stdin="".join(stored(f"{night}.log", [
            ("quick", {"status": "passed", "duration": 0.02}),
            ("slow", {"status": "passed", "duration": 0.37 if night > 40 else 0.02})]) for night in range(1, 61)))
        self.click(".tile.slower")
        self.assertEqual(self.texts("#rows :is(.name, .trend)"), ["slow", "slower since run 41: 0.02s to 0.37s"])
        self.click(".trend")
        self.assertEqual(self.texts("#cell :is(b, .time)"), ["Run 41: passed", "0.37s"])

    def test_a_step_is_a_build_with_its_commit_and_a_failure_names_its_shard(self):
        self.open("-", stdin="".join(
            stored(f"{shard}.log", [(shard, {"status": "failed" if (build, shard) == ("8", "b") else "passed"})],
                   properties={"build": build, "commit": commit})
            for build, commit in [("7", "c0ffee"), ("8", "decade")] for shard in "ab"))
        self.click(".trend")
        self.assertEqual(self.texts(".trend, #cell :is(b, p.muted, .properties span)"),
                         ["broken since decade", "Step 2 (decade): failed", "b.log", "build 8", "commit decade"])
        self.assertRegex(self.browser.current_url, "#test=b&at=8$")

    def test_a_step_in_doubt_is_not_green(self):
        self.open("-", stdin=stored("1.log", [("t", {"status": "passed"})], doubt="the log was cut"), view="#at=1.log")
        self.assertEqual(self.texts("#endings span, #cell :is(.headline b, .unknown .note)"),
                         ["?", "Run 1: unknown", "the log was cut"])

    def test_a_message_of_several_lines_is_marked_in_the_row_and_whole_in_the_panel(self):
        self.open("-", stdin=nights([1], 1), view="#test=t01&at=1.log")
        self.assertEqual(self.texts("#rows :is(.reason, pre)"), ["OSError: no disk …", "OSError: no disk\nin /srv"])

    def test_logs_without_times_say_how_to_get_them(self):
        self.open("-", stdin=nights([1]))
        self.assertIn("--durations", self.find("#hint").text)

    def test_a_phone_shows_all_of_an_id(self):
        names = [f"test_{'very_long_' * 19}[{currency}]" for currency in ("EUR", "USD")]
        self.resize(self.phone)
        self.open("-", stdin=stored("1.log", [(name, {"status": "passed"}) for name in names]))
        self.assert_whole("#rows .name", names)
        self.assert_fits()

    def test_search_finds_messages(self):
        self.open(NIGHTLY, view="#q=bank+answer")
        self.assertEqual(self.texts("#rows .name"), ["tests/test_shop.py::TestStore::test_payment"])

    def test_cells_answer_the_keyboard(self):
        self.open(NIGHTLY)
        self.find("#rows .strip").send_keys(Keys.ENTER)
        for keys, heading in [("", "Run 6: failed"), (Keys.LEFT * 2, "Run 4: passed"), (Keys.DOWN, "Run 4: failed"),
                              (Keys.HOME, "Run 1: failed"), (Keys.UP + Keys.END, "Run 6: failed")]:
            self.press(keys)
            self.assertEqual(self.texts("#cell b"), [heading])
        self.press(Keys.ESCAPE)
        self.assertEqual(self.texts("#cell"), [])

    def test_a_phone_shows_every_run_and_answers_a_tap(self):
        self.resize(self.phone)
        self.open(NIGHTLY)
        self.assert_fits()
        self.assertEqual(self.script(BARS), [PASSED] * 4 + [FAILED] * 2)
        finger = ActionBuilder(self.browser, mouse=PointerInput("touch", "finger"))
        finger.pointer_action.move_to(*self.offset(0.75)).pointer_down().pointer_up()
        finger.perform()
        self.eventually(lambda: self.texts("#cell b"), ["Run 5: failed"])
        self.click("[data-key=older]")
        self.assertEqual(self.texts("#cell b"), ["Run 4: passed"])
        self.assert_fits()

    def test_a_cell_has_its_own_status_and_its_own_run(self):
        logs = "".join(stored(f"{status}.log", [], run=6) + stored(f"{status}.log", [("t", {"status": status})], run=7)
                       for status in ["xfailed", "error"])
        self.open("-", stdin=logs, view="#test=t&at=xfailed.log")
        self.assertEqual(self.texts(CELL), ["Log 1: xfailed", "xfailed.log"])
        self.click("[data-key=newer]")
        self.assertEqual(self.texts(CELL), ["Log 2: error", "error.log · run 7 of that log", "no reason in the log"])

    def test_a_run_that_died_and_a_log_without_a_run_are_marked(self):
        self.open(self.write("1.log", KILLED_LOG), self.write("2.log", "pip failed\n"), NIGHTLY / "1.log")
        self.assertEqual(self.texts("#endings span, #axis span"), [*"123✕○"])
        self.find("#whole-row .strip").send_keys(Keys.HOME)
        self.assertEqual(self.texts("#cell .remark b"), ["Run 1: died"])
        self.press(Keys.RIGHT)
        self.assertRegex(self.texts("#cell .remark")[0], r"Run 2: no test run .*2\.log")

    def test_a_test_that_fails_in_one_env_says_so(self):
        self.open("-", stdin=in_envs("tox.log", py311=verbose_log(test_a="FAIL"), py312=verbose_log(test_a="ok")))
        self.assertEqual(self.texts("#envs .chip, .envs"),
                         ["py311 1 failing", "py312 0 failing", "fails in py311 but not in py312"])
        self.click("#envs .chip:last-child")
        self.assertEqual(self.texts("#rows .badge"), ["py312"])

    def test_one_failure_in_thousands_of_runs_can_be_found(self):
        self.open("-", stdin="".join(verbose_log(test_a="FAIL" if n == 3 else "ok") for n in range(5000)))
        bars = self.script(BARS)
        self.assertEqual((bars[0], bars.count(FAILED)), (FAILED, 1))
        self.click_at(0.005)
        self.assertRegex(self.texts("#cell p")[0], r"^Run 4: failed · stdin:\d+")
        while self.texts("[data-key=zoom]"):
            self.click("[data-key=zoom]")
        self.assertEqual(self.script(BARS)[:5], [PASSED, PASSED, PASSED, FAILED, PASSED])
        self.assertEqual(self.texts("#cell b"), ["Run 4: failed"])
        self.click("#whole")
        self.assertEqual(self.script(BARS), bars)

    def test_log_text_stays_text(self):
        markup = "</script><img src=x><!--"
        self.open("-", stdin=stored(markup, [(markup, {"status": "failed", "message": markup})]))
        self.find("#rows .strip").send_keys(Keys.ENTER)
        self.assertEqual(self.texts("#rows :is(.name, .reason, p, pre)"), [markup] * 4)

    def test_an_empty_history(self):
        for log in verbose_log(), "hello\n":
            self.open("--allow-empty", "-", stdin=log)
            self.assertEqual(self.texts("#matches"), ["0 of 0 tests"])


class InChromium(Chromium, Grid):
    """With the slow tests, which are of the data and not of a browser."""

    def test_among_too_many_messages_a_test_keeps_its_latest(self):
        logs = [stored(f"{log}.log", [(f"t{n}", {"status": "failed", "message": f"{log} {n} {'x' * 490}"})
                                      for n in range(9000)]) for log in range(2)]
        self.open("-", stdin="".join(logs), view="#q=t8999")
        self.find("#rows .strip").send_keys(Keys.END)
        self.assertRegex(self.texts("#cell pre")[0], "^1 8999 x")
        self.press(Keys.LEFT)
        self.assertRegex(self.texts("#cell pre")[0], "^The message was not kept")

    def test_200000_tests_come_a_page_at_a_time(self):
        self.open("-", stdin=verbose_log(**{f"test_{n}": "ok" for n in range(200000)}))
        self.click("#rows .more")
        self.assertEqual((len(self.texts("#rows .name")), self.texts("#matches")), (150, ["200,000 of 200,000 tests"]))


class InFirefox(Firefox, Grid):
    pass
