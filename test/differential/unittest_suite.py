"""Random suites and modes for unittest and xmlrunner."""
from suite import DEATHS, DYING_TEST, MODULES, PREAMBLE, Suite, block

DOCSTRINGS = ["Has a docstring.", "Waits ... then retries.", "Totals are rounded (half up)", "Rejects i, j, ...",
              "rounding (shop.cart)", "Is ok", "Café 日本.", "First line.\n\nMore lines.", "ERROR: is reported"]
SUBTEST_LABELS = ["i=1", "'case'", "'a ... b', x='(y)'", "text='café] ok'", ""]
HEADER = [*PREAMBLE, "import record_unittest"]


class UnittestSuite(Suite):
    verdicts = ["ok\n", "FAIL\n", "ERROR\n", "OK\n", "connecting ... ok\n", "migrating ... FAIL\n", "ok", "look\n"]
    result_lines = ["test_fake (fake.Case) ... ok\n", "\ntest_fake (fake.Case.test_fake) ... FAIL\n",
                    "FAIL: test_fake (fake.Case)\n"]

    def __init__(self, rng, python):
        super().__init__(rng, python)
        script = self.chance(0.1)
        paths = MODULES[:1 if script else rng.randint(1, 3)]
        self.choose_mode(paths[0] if script else None)
        doomed = self.pick(*paths) if self.death else None
        for path in paths:
            self.files[path] = self.module(path == doomed)
        if self.chance(0.15):
            self.files["tests/test_missing.py"] = HEADER + self.broken_import()
        if self.chance(0.1):
            self.files["tests/test_optional.py"] = [*HEADER, f"raise unittest.SkipTest({self.reason()})"]

    def choose_mode(self, script):
        version = self.python.version
        verbosity = self.weighted({"-v": 7, "": 2, "-q": 1 if script or version >= (3,) else 0})
        options = [verbosity] if verbosity else []
        options += self.maybe(0.07, "-f")
        if not script and "xmlrunner" in self.python.modules and self.chance(0.2):
            self.arguments = ["-m", "xmlrunner", "discover", *options, "-o", "reports"]
        else:
            self.captured = self.chance(0.25)
            options += ["-b"] * self.captured
            options += self.maybe(0.15 * (version >= (3, 5)), "--locals")
            options += self.maybe(0.2 * (version >= (3, 12)), "--durations", self.pick("0", "3"))
            self.arguments = ([script] if script else ["-m", "unittest", "discover"]) + options
        if version >= (3, 13) and self.chance(0.25):
            self.environment["FORCE_COLOR"] = "1"
        deaths = list(DEATHS) if verbosity == "-v" else ["segfault"] * (version >= (3,))
        if deaths and self.chance(0.12):
            self.death = self.pick(*deaths)
            self.environment["PYTHONFAULTHANDLER"] = "1"

    def module(self, doomed):
        lines = HEADER + self.fixture("setUpModule()", 0.1) + self.fixture("tearDownModule()", 0.15, skips=False)
        names = self.rng.sample(["Alpha", "CartTests", "TestOrder"], self.rng.randint(1, 3))
        for name in names:
            lines += self.test_class(name, doomed and name == names[0])
        # In 3.15 a failing doctest breaks the reporting of --locals.
        if self.chance(0.15) and not ("--locals" in self.arguments and self.python.version >= (3, 15)):
            lines += self.doctests()
        return lines + block("if __name__ == '__main__':", ["unittest.main()"])

    def doctests(self):
        lines = []
        for number in self.some(1, 2):
            example = self.pick(">>> 1 + 1\n2\n", f">>> {self.tagged('E')}\n'other'\n", ">>> 1 / 0\n1\n")
            lines += block(f"def documented_{number}():", [repr(example)])
        return lines + block("def load_tests(loader, tests, pattern):",
                             ["tests.addTests(doctest.DocTestSuite(sys.modules[__name__]))", "return tests"])

    def fixture(self, signature, probability, skips=True):
        if not self.chance(probability):
            return []
        ending = self.pick([], [], self.error(), [f"raise unittest.SkipTest({self.reason()})"] * skips)
        body = self.noise(0.6) + ending
        # Class cleanups came in 3.8, but there a failing one crashes unittest -b.
        since = (3, 9) if self.captured else (3, 8)
        if signature == "setUpClass(cls)" and self.python.version >= since and self.chance(0.15):
            body.insert(0, f"cls.addClassCleanup(aid.throw, OSError({self.message()}))")
        return ["@classmethod"] * ("cls" in signature) + block(f"def {signature}:", body)

    def test_class(self, name, doomed):
        body = [*self.fixture("setUpClass(cls)", 0.25), *self.fixture("tearDownClass(cls)", 0.25, skips=False),
                *self.fixture("setUp(self)", 0.1), *self.fixture("tearDown(self)", 0.15, skips=False)]
        for method in self.test_names(1, 5):
            body += self.test(method)
        if doomed:
            body += block(f"def {DYING_TEST}(self):", self.docstring() + self.noise() + [DEATHS[self.death]])
        return self.maybe(0.05, *self.skip_decorator()) + block(f"class {name}(unittest.TestCase):", body)

    def skip_decorator(self):
        # In 3.12.1 one that follows a failed fixture crashes unittest -b.
        return [] if self.captured and self.python.version == (3, 12, 1) else [f"@unittest.skip({self.reason()})"]

    def docstring(self):
        return self.maybe(0.25, repr(self.pick(*DOCSTRINGS)))

    def failure(self):
        return [self.pick(f"self.fail({self.message()})", f"self.assertTrue(False, {self.message()})",
                          f"self.assertEqual('a\\nb\\n', 'a\\nok\\n', {self.message()})",
                          f"self.assertEqual([1], [{self.tagged('E')}])")]

    def skip(self):
        return [f"self.skipTest({self.reason()})"]

    def subtests(self):
        lines = []
        for _ in self.some(1, 3):
            ending = self.pick([], [], self.failure(), self.failure(), self.error(), self.skip())
            lines += block(f"with self.subTest({self.pick(*SUBTEST_LABELS)}):", self.noise(0.15) + ending)
        return lines + self.pick([], [], [], self.failure())

    def test(self, name):
        cleanup = [f"self.addCleanup(aid.throw, OSError({self.message()}))"]
        decorators, body = self.pick(
            *[([], [])] * 6,
            *[([], self.failure())] * 2,
            *[([], self.error())] * 2,
            *[([], self.subtests() if self.python.version >= (3, 4) else [])] * 2,
            ([], self.skip()),
            ([], cleanup + self.pick([], self.failure(), self.error())),
            (self.skip_decorator(), []),
            (["@unittest.expectedFailure"], self.failure()),
            (["@unittest.expectedFailure"], []),
        )
        return decorators + block(f"def {name}(self):", self.docstring() + self.noise() + body)
