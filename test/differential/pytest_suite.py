"""Random suites and modes for pytest and its plugins."""
from suite import DEATHS, DYING_TEST, MODULES, PREAMBLE, Suite, block

PARAMETERS = ["plain", "a b", "a - b", "c [d]", "a]b", "[", "x::y", "PASSED", "is FAILED now", "] SKIPPED (x)", "",
              "café", "1.5", "[ 50%]", "a/b.py", "long " * 20]
HEADER = [*PREAMBLE, "import pytest"]


class PytestSuite(Suite):
    verdicts = ["PASSED\n", "FAILED\n", "ERROR\n", "check PASSED\n", "SKIPPED (not really)\n", "PASSED", "..F.\n"]
    result_lines = ["tests/test_fake.py::test_fake PASSED\n", "\ntests/test_fake.py::test_fake FAILED   [ 50%]\n",
                    "FAILED tests/test_fake.py::test_fake - assert 0\n", "_________ test_fake _________\n"]

    def __init__(self, rng, python):
        super().__init__(rng, python)
        self.plugins = {name for name, probability in (("xdist", 0.06), ("reruns", 0.3), ("timeout", 0.15),
                                                       ("subtests", 0.35))
                        if self.chance(probability) and name in python.modules}
        self.choose_mode()
        paths = MODULES[:rng.randint(1, 3)]
        doomed = self.pick(*paths) if self.death else None
        for path in paths:
            self.files[path] = self.module(path == doomed)
        if self.chance(0.12):
            self.files["tests/test_missing.py"] = HEADER + self.broken_import()
            self.arguments += self.maybe(0.7, "--continue-on-collection-errors")
        if self.chance(0.1):
            self.files["tests/test_optional.py"] = [*HEADER, f"pytest.skip({self.reason()}, allow_module_level=True)"]
        self.files["pytest.ini"] = ["[pytest]"]

    def choose_mode(self):
        parallel = "xdist" in self.plugins
        verbosity = self.weighted({"-v": 9, "-vv": 3, "": 4, "-q": 2, "-qq": 1})
        self.captured = parallel or self.chance(0.8)
        styles = ["classic", "count"] + ["times"] * (self.python.pytest >= (8, 4))
        self.arguments = [
            "-m", "pytest", "-p", "record_pytest", *self.plugin_options(), *verbosity.split(),
            *["-s"] * (not self.captured),
            *(["-n", "2"] if parallel else self.maybe(0.06, "-x")),
            *self.maybe(0.45, "-r" + self.pick("a", "A", "A", "N", "fE", "s", "xX", "p", "P", "fEsxXR")),
            *self.maybe(0.5, "--tb=" + self.pick("long", "short", "line", "native", "no")),
            *self.maybe(0.2, "-o", "console_output_style=" + self.pick(*styles)),
            *self.maybe(0.1, "-o", "log_cli=true"),
            *self.maybe(0.15, "--durations=" + self.pick("0", "3")),
            *self.maybe(0.15, "--color=yes"),
            *self.maybe(0.07, "--showlocals"),
            *self.maybe(0.1, "--doctest-modules"),
            "tests",
        ]
        self.environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        self.environment.update(self.maybe(0.2, ("CI", "true")))
        self.environment.update(self.maybe(0.3, ("COLUMNS", self.pick("40", "60", "121", "200"))))
        if parallel:
            self.death = self.pick(None, None, "segfault", "kill")
        elif "q" not in verbosity and self.chance(0.14):
            self.death = self.pick(*DEATHS, *["timeout"] * 3 * ("timeout" in self.plugins))

    def plugin_options(self):
        # Older releases of rerunfailures use xdist's hooks whenever it is installed.
        names = self.plugins | ({"xdist"} if "reruns" in self.plugins else set())
        modules = [module for name, module in self.python.modules.items() if name in names]
        return [word for module in modules if not module.startswith("_pytest") for word in ("-p", module)]

    def nested_run(self):
        return self.pick("aid.nested_pytest()", "aid.nested_pytest()", "aid.nested_unittest()")

    def module(self, doomed):
        parts = [self.test(name, []) for name in self.test_names(1, 5)]
        parts += self.maybe(0.5, self.test_class("TestCart", nest=True))
        parts += self.maybe(0.2, self.unittest_class())
        parts += self.maybe(0.07, block("def teardown_module():", self.noise(0.5) + self.error()))
        if "--doctest-modules" in self.arguments:
            parts.append(block("def documented():", [repr(f">>> {self.pick('2', self.tagged('E'))}\n2\n")]))
        if doomed:
            parts.append(self.dying_test())
        self.rng.shuffle(parts)
        return HEADER + [line for part in parts for line in part]

    def dying_test(self):
        if self.death == "timeout":
            return ["@pytest.mark.timeout(0.3, method='thread')", *block(f"def {DYING_TEST}():", ["time.sleep(30)"])]
        return block(f"def {DYING_TEST}():", self.noise() + [DEATHS[self.death]])

    def test_class(self, name, nest):
        body = [line for method in self.test_names(1, 2) for line in self.test(method, ["self"])]
        body += self.maybe(0.1, *block("def setup_class(cls):", self.noise(0.5) + self.error()))
        if nest and self.chance(0.25):
            body += self.test_class("TestInner", nest=False)
        return self.maybe(0.07, f"@pytest.mark.skip(reason={self.reason()})") + block(f"class {name}:", body)

    def unittest_class(self):
        body = []
        for name in self.test_names(1, 2):
            failure = [f"self.assertEqual(1, 2, {self.message()})"]
            ending = self.pick([], failure, self.error(), [f"self.skipTest({self.reason()})"],
                               block("with self.subTest(i=1):", self.pick([], failure)))
            body += block(f"def {name}(self):", self.noise() + ending)
        return block("class LegacyTests(unittest.TestCase):", body)

    def failure(self):
        return self.pick([f"assert 1 == 2, {self.message()}"], [f"assert {self.tagged('E')} == 'other'"],
                         [f"pytest.fail({self.message()})"], self.error(), self.error())

    def skip(self):
        return [f"pytest.skip({self.reason()})"]

    def test(self, name, receiver):
        """Each kind gives the lines above the test, its arguments and its body."""
        kinds = {self.plain: 9, self.marked: 3, self.parametrised: 2, self.with_fixture: 3,
                 self.flaky: 3 * ("reruns" in self.plugins), self.with_subtests: 3 * ("subtests" in self.plugins),
                 self.slow: 0.5 * ("timeout" in self.plugins)}
        above, arguments, body = self.weighted(kinds)(receiver)
        return above + block(f"def {name}({', '.join(receiver + arguments)}):", self.noise(0.4) + body)

    def plain(self, _):
        xfail = [f"pytest.xfail({self.reason()})"]
        return [], [], self.pick(*[[]] * 5, *[self.failure()] * 4, self.skip(), xfail)

    def marked(self, _):
        mark = self.pick("skip(", "xfail(", "xfail(", "xfail(strict=True, ", "xfail(run=False, ")
        return [f"@pytest.mark.{mark}reason={self.reason()})"], [], self.pick([], self.failure())

    def parametrised(self, _):
        ids = self.rng.sample(PARAMETERS, self.rng.randint(1, 4))
        body = [line for n in range(len(ids))
                for line in block(f"if n == {n}:", self.pick([], [], self.failure(), self.failure(), self.skip()))]
        return [f"@pytest.mark.parametrize('n', range({len(ids)}), ids={ids!r})"], ["n"], body

    def with_fixture(self, receiver):
        name = f"resource_{next(self.numbers)}"
        setup = self.noise(0.5) + self.pick([], [], [], [], self.error(), self.error(), self.skip())
        teardown = self.noise(0.5) + self.pick([], self.error())
        fixture = ["@pytest.fixture", *block(f"def {name}({''.join(receiver)}):", [*setup, "yield", *teardown])]
        return fixture, [name if self.chance(0.9) else "undefined"], self.pick([], [], self.failure(), self.skip())

    def flaky(self, _):
        attempts = f"attempts_{next(self.numbers)}"
        body = [f"aid.{attempts} = getattr(aid, {attempts!r}, 0) + 1",
                *block(f"if aid.{attempts} <= {self.rng.randint(1, 3)}:", self.failure())]
        return ["@pytest.mark.flaky(reruns=2)"], [], body

    def with_subtests(self, _):
        body = []
        for n in self.some(1, 3):
            label = self.pick(f"i={n}", f"'case', i={n}", f"'a - b [{n}]'")
            ending = self.pick([], [], self.failure(), self.failure(), self.skip())
            body += block(f"with subtests.test({label}):", self.noise(0.15) + ending)
        return [], ["subtests"], body + self.pick([], [], self.failure())

    def slow(self, _):
        return ["@pytest.mark.timeout(0.3, method='signal', func_only=True)"], [], ["time.sleep(30)"]
