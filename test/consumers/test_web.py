"""The page that `make web` builds, in Chromium and in Firefox."""
import bz2
import gzip
import io
import itertools
import json
import lzma
import os
import zipfile

from browsers import Chromium, Firefox, PageCase, only_with_a_browser
from change import NIGHTLY
from inputs import PYTORCH_LOG, SHARED, XDIST_LOG
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from support import ROOT, SAMPLES, testglean

load_tests = only_with_a_browser

PAGE = ROOT / "build/web/index.html"
LOG = SAMPLES / "pytest.log"
EXTENSIONS = ".xml", ".csv", ".jsonl", ".html"


def zipped(members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as out:
        for name, content in members.items():
            out.writestr(name, content)
    return archive.getvalue()


def github_logs():
    """GitHub keeps each job's log whole, and again step by step."""
    stamped = "".join(f"2024-05-01T10:00:{at // 10 % 60:02}.0000000Z {line}\n"
                      for at, line in enumerate(LOG.read_text().splitlines()))
    return {"0_tést.txt": stamped, "tést/3_Run pytest.txt": stamped, "1_lint.txt": "flake8\n"}


class Web(PageCase):
    def setUp(self):
        super().setUp()
        self.assertTrue(PAGE.exists(), "run make web first")
        self.visit(PAGE.as_uri())

    def await_stage(self, stage):
        self.eventually(lambda: self.script("return document.body.dataset.stage"), stage)

    def choose(self, *paths):
        self.script("document.getElementById('files').hidden = false")
        self.find("#files").send_keys("\n".join(map(str, paths)))

    def in_frame(self, selector, expected):
        self.await_stage("result")
        self.browser.switch_to.frame(self.find("iframe"))
        try:
            self.eventually(lambda: self.texts(selector), expected)
        finally:
            self.browser.switch_to.default_content()

    def download(self, name):
        self.await_stage("result")
        self.click(f"#downloads [data-key={name}]")

        def finished():
            files = list(self.downloads.iterdir())
            return len(files) == 1 and files[0].suffix in EXTENSIONS and files[0].stat().st_size

        self.eventually(lambda: bool(finished()), True)
        [file] = self.downloads.iterdir()
        content = file.read_bytes().decode()
        file.unlink()
        return file.name, content

    def assert_same(self, found, expected):
        """Line by line, since unittest takes minutes to show how two long texts differ."""
        for pair in itertools.zip_longest(found.split("\n"), expected.split("\n")):
            self.assertEqual(*pair)

    def assert_downloads(self, formats, *arguments, **options):
        for name in formats:
            expected = testglean("-f", name, *arguments, **options).stdout
            self.assertGreater(len(expected), 200)
            self.assert_same(self.download(name)[1], expected)

    def test_the_pytorch_log_gives_the_commands_bytes_from_a_plain_server(self):
        self.visit(self.serve(PAGE))
        self.choose(PYTORCH_LOG)
        self.in_frame("#verdict, .tile.all b", ["Passed", "18,389"])
        self.assert_downloads(["junit", "csv", "jsonl", "html"], PYTORCH_LOG.name, cwd=PYTORCH_LOG.parent)

    def test_each_kind_of_file_gives_the_commands_bytes(self):
        log = LOG.read_bytes()
        files = {"a.log.gz": gzip.compress(log), "a.log.bz2": bz2.compress(log), "logs.zip": zipped(github_logs()),
                 "colour.log": lzma.decompress(XDIST_LOG.read_bytes()), "ütf 16.txt": log.decode().encode("utf-16"),
                 "a.xml": (SAMPLES / "pytest.xml").read_bytes(), "a.jsonl": (SAMPLES / "pytest.jsonl").read_bytes()}
        for name, content in files.items():
            with self.subTest(name):
                self.choose(self.write(name, content))
                self.eventually(lambda: self.texts("#title"), [name])
                self.assert_downloads(["jsonl"], name, cwd=self.folder)
                self.click("#another")

    def test_the_sample_is_a_working_report(self):
        self.assertIn("Nothing leaves your browser", self.find("footer").text)
        self.click("#sample")
        self.in_frame("#verdict", ["Failed"])
        self.assertEqual(self.download("junit"), ("pytest.xml", testglean("pytest.log", cwd=SAMPLES).stdout))
        self.browser.switch_to.frame(self.find("iframe"))
        self.find("#search").send_keys("test_cap")
        self.assertEqual(self.texts("#list .name, .copy"), ["tests/test_loans.py::Fees::test_cap"])
        self.browser.switch_to.default_content()

    def test_several_logs_can_be_shown_as_a_history(self):
        names = [f"{number}.log" for number in range(7, 13)]
        logs = [self.write(name, (NIGHTLY / f"{night}.log").read_bytes()) for night, name in enumerate(names, 1)]
        self.choose(*reversed(logs))
        self.in_frame(".tile.all b", ["54"])
        self.assert_downloads(["junit", "csv", "jsonl"], *names, cwd=self.folder)
        self.click("#history")
        self.in_frame("h1, .tile.all b", ["Test history", "10"])
        self.in_frame("#axis span", list("123456"))
        self.assert_same(self.download("html")[1], testglean("history", "-f", "html", *names, cwd=self.folder).stdout)

    def test_pasted_text_is_read_as_standard_input(self):
        self.script("const area = document.querySelector('textarea'); area.value = arguments[0]; area.select()",
                    LOG.read_text())
        self.find("textarea").click()
        webdriver.ActionChains(self.browser).key_down(Keys.CONTROL).send_keys("axv").key_up(Keys.CONTROL).perform()
        self.assert_downloads(["csv"], stdin=LOG.read_text())

    def test_a_dropped_file_is_read(self):
        self.script("""const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([arguments[0]], "<b>.log"));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }))""",
                    LOG.read_text())
        self.in_frame("#verdict", ["Failed"])
        self.assertEqual(self.texts("#title"), ["<b>.log"])

    def test_a_file_without_a_run_says_so_and_offers_nothing(self):
        self.choose(self.write("build.log", "gcc -c a.c\n"))
        self.in_frame("#states", ["no test run found"])
        self.assertEqual(self.texts("#downloads, #views"), [])

    def test_a_damaged_file_says_so_and_is_not_green(self):
        self.choose(self.write("cut.gz", gzip.compress(LOG.read_bytes())[:-200]))
        self.await_stage("result")
        self.assertRegex(self.find("#problems").text, r"Could not be read whole\s+cut\.gz: ")
        self.in_frame("#verdict", ["Failed"])

    def test_a_file_that_is_too_large_is_refused_and_the_page_goes_on(self):
        large = self.write("large.log", "")
        os.truncate(large, 2**30 + 1)
        self.choose(large)
        self.eventually(lambda: self.texts("#problems b"), ["Too large"])
        self.assertIn("large.log: this page reads up to 1 GiB", self.find("#problems").text)
        self.click("#sample")
        self.in_frame("#verdict", ["Failed"])
        self.assertEqual(self.find("#problems").text, "")

    def test_a_long_reading_shows_progress_and_can_be_cancelled(self):
        # 100 GB of text, so that it cannot end before the click.
        long_log = self.write("0.gz", gzip.compress(b"gcc -c a.c\n" * 90000) * 1000)
        for number in range(1, 100):
            os.link(long_log, self.folder / f"{number}.gz")
        self.choose(*self.folder.glob("*.gz"))
        self.eventually(lambda: 0 < self.script("return document.querySelector('progress').value") < 1, True)
        self.assertEqual(self.texts("#activity"), ["Reading 100 files"])
        self.click("#cancel")
        self.click("#history-sample")
        self.in_frame("h1", ["Test history"])

    def test_fits_a_phone(self):
        self.resize(self.phone)
        self.assert_fits()
        self.click("#history-sample")
        self.await_stage("result")
        self.assert_fits()


class InChromium(Chromium, Web):
    def test_a_dropped_folder_is_walked_as_by_the_command(self):
        for name, text in {**github_logs(), **{f"more/{'long name ' * 9}{n}": "" for n in range(150)},
                           "more/z.log": LOG.read_text()}.items():
            self.write(f"logs/{name}", text)
        data = {"items": [], "files": [str(self.folder / "logs")], "dragOperationsMask": 1}
        self.visit(self.serve(PAGE))
        for kind in "dragEnter", "dragOver", "drop":
            self.browser.execute_cdp_cmd("Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 200, "data": data})
        self.assert_downloads(["jsonl", "html"], "logs", cwd=self.folder)

    def test_text_that_a_keyboard_inserts_whole_is_read(self):
        self.click("textarea")
        self.browser.execute_cdp_cmd("Input.insertText", {"text": LOG.read_text()})
        self.in_frame("#verdict", ["Failed"])

    def test_a_page_that_the_browser_saved_still_works(self):
        self.visit(self.write("saved.html", self.browser.page_source).as_uri())
        self.click("#sample")
        self.in_frame("#verdict", ["Failed"])
        self.assertEqual(self.texts("#downloads button"), ["JUnit", "CSV", "JSON Lines", "HTML"])

    def test_every_recorded_log_gives_the_commands_bytes(self):
        """The module is the one build whose size_t has 32 bits, and whose patterns are not compiled to machine code."""
        logs = sorted([*SHARED.glob("corpus/**/*.log"), *ROOT.glob("test/cases/**/*.log"), *SAMPLES.rglob("*.log")])
        self.assertGreater(len(logs), 200)
        members = {f"log-{at}-{log.name}": log.read_bytes() for at, log in enumerate(logs)}
        self.choose(self.write("all.zip", zipped(members)))
        self.assert_downloads(["jsonl", "junit", "csv"], "all.zip", cwd=self.folder)

    def test_the_page_is_forbidden_the_network(self):
        url = self.serve(PAGE)
        self.visit(url)
        outcome = self.browser.execute_async_script(
            "fetch(arguments[0]).then(() => 'fetched', () => 'refused').then(arguments[1])", url)
        self.assertEqual(outcome, "refused")
        self.assertIn("Content Security Policy", json.dumps(self.complaints()))


class InFirefox(Firefox, Web):
    pass
