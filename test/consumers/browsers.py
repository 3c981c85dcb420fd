"""Headless Chromium and Firefox, kept off the network, and what the tests of the pages do with them."""
import functools
import http.server
import os
import tempfile
import threading
import unittest
from pathlib import Path

from inputs import tool
from selenium import webdriver
from selenium.common.exceptions import TimeoutException
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.common.by import By
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.support.wait import WebDriverWait
from support import FolderCase, testglean

WIDE = 1280
CHROMIUM_FLAGS = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                  "disable-component-update", "disable-sync", "disable-dev-shm-usage", "disable-smooth-scrolling"]
FIREFOX_SWITCHED_OFF = [
    "app.normandy.enabled", "app.update.auto", "browser.newtabpage.enabled", "browser.region.update.enabled",
    "browser.download.alwaysOpenPanel", "general.smoothScroll",
    "browser.safebrowsing.downloads.enabled", "browser.safebrowsing.malware.enabled",
    "browser.safebrowsing.phishing.enabled", "browser.search.update", "datareporting.healthreport.uploadEnabled",
    "datareporting.policy.dataSubmissionEnabled", "dom.push.connection.enabled", "extensions.update.enabled",
    "media.gmp-manager.updateEnabled", "network.captive-portal-service.enabled",
    "network.connectivity-service.enabled", "network.prefetch-next", "toolkit.telemetry.enabled"]


class Chromium:
    phone = 390

    @staticmethod
    def start(downloads):
        options = webdriver.ChromeOptions()
        options.binary_location = tool("chromium")
        for flag in CHROMIUM_FLAGS + ["no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(f"--{flag}")
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        return webdriver.Chrome(service=ChromeService(tool("chromedriver")), options=options)

    def resize(self, width):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                     {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})

    def complaints(self):
        return [entry for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"]


class Firefox:
    phone = 500  # its narrowest window, which still gets the layout for phones

    @staticmethod
    def start(downloads):
        options = webdriver.FirefoxOptions()
        options.binary_location = tool("firefox-esr")
        options.add_argument("-headless")
        for name in FIREFOX_SWITCHED_OFF:
            options.set_preference(name, False)
        options.set_preference("network.dns.disabled", True)
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        return webdriver.Firefox(service=FirefoxService(tool("geckodriver"), log_path=os.devnull), options=options)

    def resize(self, width):
        self.browser.set_window_size(width, 1000)

    def complaints(self):
        """Firefox's driver keeps no log, so these are the errors since the page was opened."""
        return self.script("return window.errors ?? []")


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class PageCase(FolderCase):
    """Opens pages from file:// URLs. Mix in Chromium or Firefox; `command` is what comes before the options."""

    command = []

    @classmethod
    def setUpClass(cls):
        downloads = tempfile.TemporaryDirectory()
        cls.addClassCleanup(downloads.cleanup)
        cls.downloads = Path(downloads.name)
        cls.browser = cls.start(cls.downloads)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        super().setUp()
        self.pages = 0
        self.resize(WIDE)

    def tearDown(self):
        self.assertEqual(self.complaints(), [], "a script failed, or the page tried to load something")

    def make(self, *arguments, stdin=""):
        self.pages += 1
        return self.write(f"{self.pages}.html", testglean(*self.command, "-f", "html", *arguments, stdin=stdin).stdout)

    def visit(self, url):
        self.browser.get("about:blank")
        self.browser.get(url)
        self.script("window.errors = []; addEventListener('error', (event) => errors.push(event.message))")

    def open(self, *arguments, stdin="", view=""):
        self.visit(self.make(*arguments, stdin=stdin).as_uri() + view)

    def serve(self, page):
        """The page's URL on a web server of the test's own."""
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0),
                                                 functools.partial(QuietHandler, directory=page.parent))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/{page.name}"

    def script(self, source, *arguments):
        return self.browser.execute_script(source, *arguments)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        """From the middle of the window, where no sticky bar covers it."""
        node = self.find(selector)
        self.script("arguments[0].scrollIntoView({block: 'center'})", node)
        node.click()

    def texts(self, selector):
        """Of the matches that are displayed."""
        return self.script("""return [...document.querySelectorAll(arguments[0])]
            .filter((node) => node.checkVisibility()).map((node) => node.textContent)""", selector)

    def values(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])].map((node) => node.value)", selector)

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def eventually(self, look, expected):
        """For what a browser does in its own time: unfolding a row, or going back."""
        try:
            WebDriverWait(self.browser, 60, 0.05).until(lambda _: look() == expected)
        except TimeoutException:
            self.assertEqual(look(), expected)

    def assert_in_view(self, selector):
        """Wholly inside the window, and under no sticky bar."""
        self.eventually(lambda: self.script("""const node = document.querySelector(arguments[0]);
            if (!node) return "missing";
            const { left, top, bottom } = node.getBoundingClientRect();
            if (top < 0 || bottom > innerHeight) return `at ${top} to ${bottom} of ${innerHeight}`;
            return document.elementFromPoint(left + 4, top + 4).closest("#toolbar, #headings") ? "covered" : "in view";
            """, selector), "in view")

    def assert_whole(self, selector, expected):
        """The texts, with no line of them clipped."""
        self.assertEqual(self.script("""return [...document.querySelectorAll(arguments[0])]
            .filter((node) => node.checkVisibility() && node.scrollHeight <= node.clientHeight + 1)
            .map((node) => node.textContent)""", selector), expected)

    def paste(self, url):
        """As into the address bar of the open tab, which loads nothing if only the fragment differs."""
        self.script("window.isSamePage = true; location.href = arguments[0]", url)
        self.eventually(lambda: self.script("return [window.isSamePage, history.state]"), [True, "seen"])

    def assert_fits(self):
        self.assertEqual(self.script("return innerWidth"), self.phone)
        self.assertLessEqual(self.script("return document.documentElement.scrollWidth"), self.phone)


def only_with_a_browser(loader, tests, _):
    """A load_tests that leaves out the classes that hold the tests but name no browser."""
    return unittest.TestSuite(suite for suite in tests if all(hasattr(test, "start") for test in suite))
