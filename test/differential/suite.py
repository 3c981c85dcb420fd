"""What the two generators share: a suite under construction, and awkward things for a test to say and do.

Code is handled as lists of source lines. Each failure, print and skip reason carries a token of its own (E00001,
O00002, S00003), by which its text is followed from the runner's callbacks to the report.
"""
import itertools

PREAMBLE = ["# coding: utf-8", "import doctest, logging, sys, time, traceback, unittest, warnings",
            "import aid", "from aid import token"]
MODULES = ["tests/test_cart.py", "tests/test_order.py", "tests/unit/test_cart.py"]
WORDS = ["cart", "ok", "price", "FAIL", "route", "skipped", "error", "a_rather_long_name_that_fills_much_of_a_line"]
CHATTER = ["working\n", "no newline at the end", "café 日本\n", "\n\n", "two\nlines\n", "50%\r100%\n", "...",
           "-" * 70 + "\n", "Applying shop.0001_initial... OK\n", "\x1b[32mgreen\x1b[0m\n"]
MESSAGES = ["", "", " café 日本", ' <a href="x">&amp; ]]>', " - with: a dash", " is long" * 20, " ... ok",
            "\nsecond line ... ok", "\n\nOSError: not the type\n  indented", "\nFAILED (failures=1)"]
REASONS = ["", " needs a GPU (0.5s)", " isn't ok", ' says "no"', " café", " ... ok", " - FAILED", " (unbalanced",
           " is a very long reason that cannot fit" * 4]
BROKEN_IMPORTS = ["import not_installed", "def broken(:", "raise RuntimeError({})"]
DEATHS = {"segfault": "aid.die('SIGSEGV')", "kill": "aid.die('SIGKILL')", "interrupt": "raise KeyboardInterrupt"}
DYING_TEST = "test_last_breath"


def block(head, body):
    return [head, *("    " + line for line in body or ["pass"])]


class Suite:
    """A random project and the command that runs it. A subclass chooses the mode first, then writes the modules."""

    verdicts = []  # what the runner prints after a test's name
    result_lines = []

    def __init__(self, rng, python):
        self.rng = rng
        self.python = python
        self.files = {"tests/__init__.py": [], "tests/unit/__init__.py": []}
        self.arguments = []
        self.environment = {"PYTHONUNBUFFERED": "1"} if self.chance(0.5) else {}
        self.captured = False
        self.death = None
        self.numbers = itertools.count(1)

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, *choices):
        return self.rng.choice(choices)

    def weighted(self, weights):
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def maybe(self, probability, *items):
        return list(items) if self.chance(probability) else []

    def some(self, low, high):
        return range(self.rng.randint(low, high))

    def test_names(self, low, high):
        names = [f"test_{self.pick(*WORDS)}_{next(self.numbers)}" for _ in self.some(low, high)]
        return names + self.maybe(0.4, "test_same")

    def tagged(self, kind, tails=("",)):
        """An expression for a new token followed by one of the tails."""
        tail = self.pick(*tails)
        return f"token({kind!r}, {next(self.numbers)})" + (f" + {tail!r}" if tail else "")

    def message(self):
        return self.tagged("E", MESSAGES)

    def reason(self):
        return self.tagged("S", REASONS)

    def error(self):
        """Lines that raise something other than AssertionError."""
        simple = f"raise {self.pick('ValueError', 'KeyError', 'RuntimeError', 'aid.Refused')}({self.message()})"
        handler = [*block("try:", [f"raise OSError({self.message()})"]), "except OSError as cause:"]
        choices = [[simple], [simple], [f"aid.throw(TypeError({self.message()}))"], ["raise NotImplementedError"],
                   [*handler, f"    {simple}"]]
        if self.python.version >= (3,):
            choices.append([*handler, f"    {simple} from cause"])
        if self.python.version >= (3, 11):
            choices.append([f"raise ExceptionGroup({self.tagged('E')}, [OSError({self.tagged('E')}), KeyError(1)])"])
        return self.pick(*choices)

    def noise(self, probability=0.3):
        """Lines that, now and then, print something."""
        if not self.chance(probability):
            return []
        stream = self.pick("sys.stdout", "sys.stderr")
        choices = [
            [f"{stream}.write({self.pick(*CHATTER)!r})"],
            [f"{stream}.write({self.tagged('O', [' ' + text for text in CHATTER])})"],
            [f"print({self.tagged('O')})"],
            [f"warnings.warn('call {next(self.numbers)} is deprecated')"],
            [f"logging.{self.pick('error', 'warning')}('could not reach the cache')"],
            [*block("try:", ["1 / 0"]), *block("except ZeroDivisionError:", ["traceback.print_exc()"])],
        ]
        if not self.death:
            choices += [[f"{stream}.write({self.pick(*self.verdicts)!r})"]] * 2
            if self.captured:
                choices.append([f"{stream}.write({self.pick(*self.result_lines)!r})"])
                choices.append([self.nested_run()])
        return self.pick(*choices)

    def nested_run(self):
        return "aid.nested_unittest()"

    def broken_import(self):
        return [self.pick(*BROKEN_IMPORTS).format(self.message())]
