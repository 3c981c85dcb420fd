"""Each log in samples/ gives the reports beside it, byte for byte, however it was saved or wrapped."""
import json
import re
import textwrap

from support import SAMPLES, FolderCase, read_log, testglean

LOGS = sorted(SAMPLES.glob("*.log"))
STAMP = "2025-03-04T10:11:12.1234567Z "


def essentials(log, *arguments):
    runs, tests = read_log(log, *arguments)
    return ([(run["state"], run["unnamed"]) for run in runs],
            [(test["id"], test["status"], test["exception"], test["message"], test["duration_source"] == "runner")
             for test in tests])


def each_line(form, end="\n"):
    return lambda text: "".join(form.format(line) + end for line in text.splitlines())


def cut(line, width):
    return [line[at:at + width] for at in range(0, len(line) or 1, width)]


def wrap_words(line, width):
    """A word and its space move to the next row, unless they are wider than any row."""
    rows = [""]
    for word in re.findall(r"[^ ]* |[^ ]+", line):
        if len(word) > width:
            rows += cut(rows.pop() + word, width)
        elif len(rows[-1] + word) > width:
            rows.append(word)
        else:
            rows[-1] += word
    return rows


def powershell(text, width):
    first, *rest = ("python : " + text.lstrip("\n")).splitlines()
    place = ["At line:1 char:1", "+ python -m unittest 2>&1", "+ ~~~~~~~~~~~~~~~~~~~~~~~"]
    fields = ["+ CategoryInfo          : NotSpecified: (test:String) [], RemoteException",
              "+ FullyQualifiedErrorId : NativeCommandError"]
    rows = [row for line in [first, *place] for row in wrap_words(line, width)]
    rows += [" \r\n".join("    " + row for row in cut(field, width - 5)) for field in fields] + [" "]
    rows += [row for line in rest for row in wrap_words(line, width)]
    return "\r\n".join(rows + [""]).encode("utf-16")


FORMS = {
    "crlf": each_line("{}", "\r\n"),
    "cr": each_line("{}", "\r"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "title": lambda text: "Nightly tests, saved by the build\n\n" + text,
    "padded by a terminal": each_line("{:100} "),
    "copied from a web page": lambda text: text.replace(" ", "\u00a0"),
    "blank lines": each_line("{}", "\n\n"),
    "no blank lines": lambda text: "".join(line for line in text.splitlines(True) if line.strip()),
    "bad bytes": lambda text: b"\xff\xc3\x00\n" + text.encode().replace(b" ... ", b" ... \x00"),
    "compose in GitHub": each_line(STAMP + "db-1     | ready ... ok\n" + STAMP + "tests-1  | {}"),
    "pip": each_line("2025-03-04T10:11:12,123   {}"),
    "mozharness": each_line("10:11:12     INFO -  {}"),
    "flattened": lambda text: " ".join((STAMP + line.strip()).rstrip() for line in text.splitlines()),
    "docker's json-file": lambda text: "\n".join(
        json.dumps({"log": line + "\n", "stream": "stderr", "time": STAMP.strip()}) for line in text.splitlines()),
    "nix with its tail": lambda text: each_line("demo> {}")(text) + "error: builder failed; last 25 log lines:\n"
    + textwrap.indent("".join(text.splitlines(True)[-25:]), "       > "),
}


# No table lists these. The fields are the line's number, a time, seconds and a level.
PREFIXES = [
    "[2025-03-04 {time}] ", "{time}.123 [main] {level:5} c.e.Exec - ", "remote: ", "     [exec] ", "[{level}] ",
    "I0304 {time}.123456 1401 run.py:12] ", "==> amazon-ebs: ", "@acme/api:test: ", 'Step #1 - "test": ', "{n:6}\t",
    "{n}: ", "ci/job.log:{n}:", "build\t04-Mar-2025 {time}\t", "[{seconds:12.6f}] cloud-init[812]: ",
    "{seconds:.1f}s | ", "+{n}ms ",
    STAMP + "{level:8} ", STAMP + "app[web.1]: ", "a{n:015x} ", "[rank0]:", "Tue Mar  4 {time} 2025: ", "> ",
    "[test:L{n}:{seconds:.0f}s] ", "2025-03-04 {time}.123456 | jammy | ", "(Worker pid=123, ip=10.0.0.1) ", "[0] ",
    "[{seconds:5.0f}s] ", "[pod/t-1/main] " + STAMP, "[task 2025-03-04T{time}.123Z] {time}     INFO -  ",
]


def behind(prefix, text):
    return "".join(prefix.format(n=n, time=f"10:{n // 60 % 60:02}:{n % 60:02}", seconds=9 + n / 10,
                                 level=("INFO", "INFO", "WARNING")[n % 3]) + line + "\n"
                   for n, line in enumerate(text.splitlines(), 1))


class Samples(FolderCase):
    def test_each_gives_its_expected_reports(self):
        expected = [log.with_suffix(".jsonl") for log in LOGS]
        expected += [SAMPLES / f"pytest.{e}" for e in ("xml", "csv", "txt")]
        self.assertGreater(len(expected), 15)
        for report in expected:
            with self.subTest(report.name):
                testglean(report.with_suffix(".log").name, "-o", self.folder / report.name, cwd=SAMPLES)
                self.assertEqual((self.folder / report.name).read_bytes().decode(), report.read_bytes().decode())

    def test_the_way_a_log_was_saved_changes_nothing(self):
        for log in LOGS:
            text = log.read_text()
            expected = essentials(text)
            for name, form in FORMS.items():
                with self.subTest(log=log.name, form=name):
                    self.assertEqual(essentials(form(text)), expected)

    def test_any_prefix_is_learned(self):
        for name in ("unittest", "unittest-dots", "unittest-dots-crash", "pytest", "pytest-dots"):
            text = (SAMPLES / f"{name}.log").read_text()
            expected = essentials(text)
            for prefix in PREFIXES:
                with self.subTest(log=name, prefix=prefix):
                    self.assertEqual(essentials(behind(prefix, text)), expected)

    def test_two_learned_prefixes_are_two_streams(self):
        text = (SAMPLES / "pytest.log").read_text()
        for form in ("[unit] {0}\n[integration] {0}", "[0] {0}\n[1] {0}", "<py3.11> {0}\n<py3.12> {0}"):
            with self.subTest(form):
                self.assertEqual(essentials(each_line(form)(text)), tuple(part * 2 for part in essentials(text)))

    def test_a_plain_rule_teaches_no_prefix(self):
        rules = each_line("[a] {}")(("-" * 70 + "\ntext\n") * 3)
        self.assertNotIn("prefix [a]", testglean("--explain", stdin=rules).stdout)
        self.assertIn("prefix [a]", testglean("--explain", stdin=rules + "[a] Ran 1 test in 0.1s\n").stdout)

    def test_powershell_wraps_stderr_only(self):
        for name in ("unittest", "unittest-3.10", "unittest-dots"):
            text = (SAMPLES / f"{name}.log").read_text()
            for width in (21, 22, 35, 47, 60, 79, 119):
                with self.subTest(log=name, width=width):
                    self.assertEqual(essentials(powershell(text, width)), essentials(text))
        stdout = (SAMPLES / "pytest.log").read_text()
        log = powershell("a warning\n" + ("x" * 300 + "\n"), 80).decode("utf-16") + stdout
        self.assertEqual(essentials(log), essentials(stdout))

    def test_a_terminal_wraps_every_line(self):
        for name, width in (("pytest", 80), ("unittest", 72), ("unittest", 80)):
            text = (SAMPLES / f"{name}.log").read_text().replace("tests/", "tests/of/the/library/")
            screen = "".join(row + "\n" for line in text.splitlines() for row in cut(line, width))
            with self.subTest(log=name, width=width):
                self.assertNotEqual(screen, text)
                self.assertEqual(essentials(screen), essentials(text))

    def test_our_own_annotations_are_no_second_run(self):
        text = (SAMPLES / "unittest-crash.log").read_text()
        commands = testglean("-f", "github", SAMPLES / "unittest-crash.log").stdout
        logged = re.sub(r"(?m)^::(\w+) .*?::", STAMP + r"##[\1]", commands).replace("%0A", "\n")
        job = each_line(STAMP + "{}")(text + "\n##[error]Process completed with exit code 1.")
        self.assertEqual(essentials(job + logged), essentials(job))

    def test_an_indented_run_among_other_text(self):
        for name in ("unittest", "unittest-3.10", "unittest-crash", "pytest", "pytest-dots", "pytest-xdist"):
            text = (SAMPLES / f"{name}.log").read_bytes().decode()
            indented = "".join(f"    {line}\n" for line in text.split("\n"))
            with self.subTest(name):
                self.assertEqual(essentials("Building wheel for library\n" + indented), essentials(text))

    def test_a_prefix_of_ones_own(self):
        text = (SAMPLES / "unittest.log").read_text()
        self.assertEqual(essentials(each_line(STAMP + "<a> {}")(text), "--strip-prefix", r"<\w+> ?"), essentials(text))
        states, tests = essentials(each_line("<a> {0}\n<b> {0}")(text), "--strip-prefix", r"<(?<stream>\w+)> ?")
        self.assertEqual((states, tests), tuple(part * 2 for part in essentials(text)))
