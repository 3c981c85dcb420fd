"""What an executable needs of its operating system. These run on every platform, with a Python of that platform.

TESTGLEAN names the command, by default the one on PATH, and TESTGLEAN_EMULATOR a program that must run it.
"""
import bz2
import gzip
import io
import json
import lzma
import os
import signal
import socket
import subprocess
import sys
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

COMMAND = [*os.environ.get("TESTGLEAN_EMULATOR", "").split(), os.environ.get("TESTGLEAN", "testglean")]
SAMPLE = (Path(__file__).resolve().parents[2] / "samples/pytest.log").read_bytes()
LOG = SAMPLE.replace(b"test_french", "test_français".encode())
NAME = "журнал 日本 é"
WINDOWS = sys.platform == "win32"
PATIENCE = 120
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"

# The test that hangs starts a process of its own. Each holds a connection to the test below, which closes when it dies.
HOLD = """import os, socket, time
held = socket.create_connection(("127.0.0.1", int(os.environ["PORT"])))
time.sleep(600)"""
HANGING_SUITE = f"""
import subprocess, sys, unittest

class Shop(unittest.TestCase):
    def test_a(self):
        pass

    def test_hangs(self):
        ignore = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
        subprocess.Popen([sys.executable, "-c", ignore + {HOLD!r}], stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT)
        exec({HOLD!r})
"""
CRASHING_SUITE = """
import faulthandler, os, unittest

class Shop(unittest.TestCase):
    def test_a(self):
        pass

    def test_crashes_once(self):
        if not os.path.exists("crashed"):
            os.mkdir("crashed")
            faulthandler._read_null()

    def test_日本(self):
        pass
"""
# Ctrl-C goes to a whole console, so testglean gets one of its own, with this to press the keys.
KEYBOARD = """
import ctypes, signal, subprocess, sys
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
signal.signal(signal.SIGINT, lambda *_: None)
child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
sys.stdin.read()
ctypes.windll.kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
sys.exit(child.wait())
"""
# Runs a command on the console, and prints what the console then shows.
SCREEN = """
import ctypes, json, msvcrt, os, subprocess, sys
system, number = ctypes.windll.kernel32, ctypes.c_ulong()
console = os.open("CONOUT$", os.O_RDWR)
handle = ctypes.c_void_p(msvcrt.get_osfhandle(console))
def settings():
    system.GetConsoleMode(handle, ctypes.byref(number))
    return number.value, system.GetConsoleOutputCP()
before = settings()
subprocess.run(sys.argv[1:], stdout=console)
text, colours = ctypes.create_unicode_buffer(4001), (ctypes.c_ushort * 4000)()
system.ReadConsoleOutputCharacterW(handle, text, 4000, 0, ctypes.byref(number))
system.ReadConsoleOutputAttribute(handle, colours, 4000, 0, ctypes.byref(number))
count = len(set(colours[:number.value]))
print(json.dumps({"text": text.value, "colours": count, "before": before, "after": settings()}))
"""


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix=NAME)
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def call(self, *arguments, status=0, stdin=b""):
        done = subprocess.run([*COMMAND, *map(str, arguments)], cwd=self.folder, input=stdin, capture_output=True,
                              timeout=PATIENCE)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def read(self, *arguments, **options):
        records = map(json.loads, self.call("-f", "jsonl", *arguments, **options).stdout.splitlines())
        return [record for record in records if record["type"] == "test"]

    def assert_is_the_log(self, tests):
        self.assertEqual(len(tests), 19)
        self.assertIn("test_français", [test["name"] for test in tests])


class Files(Case):
    def test_paths_and_arguments_may_be_in_any_script(self):
        self.write(f"{NAME}/{NAME}.log", LOG)
        self.call(NAME, "--suite-name", NAME, "-o", self.folder / f"{NAME}.xml")
        self.assertEqual(ElementTree.parse(self.folder / f"{NAME}.xml").find("testsuite").get("name"), NAME)
        self.assertEqual(self.read(NAME)[0]["source"], f"{NAME}/{NAME}.log")

    def test_streams_carry_bytes_unchanged(self):
        log = b"\x1a\r\n" + LOG
        self.assertEqual(self.call("--tee", "-o", "report.csv", stdin=log).stdout, log)
        report = (self.folder / "report.csv").read_bytes()
        self.assertEqual(self.call("-f", "csv", stdin=gzip.compress(log)).stdout, report)
        self.assertNotIn(b"\r", report)

    def test_a_report_is_replaced_whole_or_left_as_it_was(self):
        report = self.write("out/report.xml", "old")
        self.write("ci.log", LOG)
        self.call("ci.log", "-o", report, "--match", "(", status=2)
        self.assertEqual(report.read_text(), "old")
        self.call("ci.log", "-o", report)
        self.assertEqual(len(ElementTree.parse(report).findall(".//testcase")), 19)
        self.assertEqual(os.listdir(report.parent), ["report.xml"])

    def test_an_input_is_not_overwritten_under_another_name(self):
        log = self.write("logs/ci.log", LOG)
        self.assertIn(b"also an output", self.call("logs/ci.log", "-f", "csv", "-o", log, status=2).stderr)
        self.assertEqual(log.read_bytes(), LOG)

    def test_parts_of_an_earlier_split_are_removed(self):
        report = self.write("out/other", "").with_name("r.xml")
        self.call("--split", "5", "-o", report, stdin=LOG)
        self.call("--split", "10", "-o", report, stdin=LOG)
        self.assertEqual(sorted(os.listdir(report.parent)), ["other", "r-1.xml", "r-2.xml"])

    def test_options_and_operands_mix_alike_with_every_c_library(self):
        self.write("diff", LOG)
        self.write("-a", LOG)
        for arguments in (["./diff", "--status=failed", "--", "-a"], ["--status", "failed", "--", "diff", "-a"]):
            self.assertEqual([test["source"][-2:] for test in self.read(*arguments)], ["ff"] * 4 + ["-a"] * 4)
        self.assertEqual(len(self.read("-", "-qj2", "diff", "--status=failed", stdin=LOG)), 8)
        for arguments, cause in ((["a.log", "-f"], "'-f' needs a value"), (["--format"], "'--format' needs a value"),
                                 (["--tee", "-xq"], "unknown option '-x'"), (["--tee=1"], "'--tee' takes no value"),
                                 (["--no=1"], "'--no=1'"), (["a.log", "--exec", "true"], "'a.log'")):
            self.assertIn(cause.encode(), self.call(*arguments, status=2).stderr)

    def test_a_missing_file_is_named(self):
        self.assertIn(f"{NAME}: error: No such file".encode(), self.call(NAME, status=2).stderr)

    def test_it_unpacks(self):
        packed = {"a.gz": gzip.compress(LOG), "a.xz": lzma.compress(LOG), "a.bz2": bz2.compress(LOG)}
        for method in (zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
            with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
                archive.writestr(NAME, LOG)
            packed[f"{method}.zip"] = content.getvalue()
        for layout in (tarfile.PAX_FORMAT, tarfile.GNU_FORMAT):
            with tarfile.open(fileobj=(content := io.BytesIO()), mode="w", format=layout) as archive:
                member = tarfile.TarInfo(NAME)
                member.size = len(LOG)
                archive.addfile(member, io.BytesIO(LOG))
            packed[f"{layout}.tar"] = content.getvalue()
        for name, content in packed.items():
            with self.subTest(name):
                tests = self.read(self.write(name, content).name)
                self.assert_is_the_log(tests)
                self.assertEqual(tests[0]["source"], name if name.startswith("a.") else f"{name}/{NAME}")

    def test_it_decodes(self):
        for encoding in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
            with self.subTest(encoding):
                self.assert_is_the_log(self.read(stdin=f"\ufeff{LOG.decode()}".encode(encoding)))
        letters = {"cp1252": "€", "cp850": "ç", "ISO-8859-15": "œ", "KOI8-R": "ж",
                   "Shift_JIS": "本", "GBK": "本", "Big5": "本"}
        for encoding, letter in letters.items():
            with self.subTest(encoding):
                log = f"test_{letter} (m.T) ... ok\n".encode(encoding)
                [test] = self.read("--encoding", encoding, stdin=log)
                self.assertEqual(test["name"], f"test_{letter}")


@unittest.skipUnless(WINDOWS, "test/cli has the terminals of other systems")
class Console(Case):
    def test_it_shows_colour_and_any_script_and_restores_the_console(self):
        self.write("ci.log", LOG.replace("français".encode(), "журнал".encode()))
        done = subprocess.run([sys.executable, "-c", SCREEN, *COMMAND, "-f", "summary", "ci.log"], cwd=self.folder,
                              input=b"", capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW)
        self.assertEqual(done.returncode, 0, done.stderr)
        screen = json.loads(done.stdout)
        self.assertIn("test_журнал", screen["text"])
        # Windows obeys the escape sequences, and wine shows them.
        self.assertTrue(screen["colours"] > 1 or "[31m" in screen["text"], screen)
        self.assertEqual(screen["after"], screen["before"])


class Exec(Case):
    def errors(self):
        cases = ElementTree.parse(self.folder / "r.xml").iter("testcase")
        return {case.get("name"): "".join(error.get("message") for error in case.iter("error")) for case in cases}

    def start_hanging(self, *options, launcher=(), **keywords):
        """Returns testglean's process, and the connections of the two processes that hang."""
        self.write("test_shop.py", HANGING_SUITE)
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(PATIENCE)
            process = subprocess.Popen(
                [*launcher, *COMMAND, "-o", "r.xml", *options, "--exec", sys.executable, "-m", "unittest"],
                cwd=self.folder, env={**os.environ, "PORT": str(server.getsockname()[1])}, stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **keywords)
            self.addCleanup(process.wait)
            self.addCleanup(process.kill)
            self.addCleanup(process.stdin.close)
            return process, [server.accept()[0] for _ in range(2)]

    def assert_all_die(self, connections):
        for connection in connections:
            with connection:
                connection.settimeout(PATIENCE)
                try:
                    self.assertEqual(connection.recv(1), b"")
                except ConnectionResetError:
                    pass

    def test_it_runs_both_runners(self):
        self.write("test_shop.py", "import unittest\nclass Shop(unittest.TestCase):\n"
                                   "    def test_a(self): pass\n    def test_b(self): self.assertEqual(1, 2)\n")
        for runner in ("unittest", "pytest"):
            with self.subTest(runner):
                done = self.call("-o", "r.csv", "--columns", "name,status",
                                 "--exec", sys.executable, "-m", runner, status=1)
                self.assertIn(b"1 != 2", done.stdout)
                self.assertEqual((self.folder / "r.csv").read_text().split(),
                                 ["name,status", "test_a,passed", "test_b,failed"])

    def test_a_rerun_goes_on_after_a_crash(self):
        self.write("test_shop.py", CRASHING_SUITE)
        self.call("-o", "r.jsonl", "--rerun", "1", "--exec", sys.executable, "-m", "unittest")
        tests = self.read("r.jsonl")
        self.assertEqual(sorted((test["name"], test["status"], len(test["retries"])) for test in tests),
                         [("test_a", "passed", 0), ("test_crashes_once", "passed", 1), ("test_日本", "passed", 0)])

    def test_a_known_failure_is_excused_and_no_file_is_left(self):
        self.write("test_shop.py", "def test_a(): assert False\n")
        self.write("known.txt", "test_shop.py::test_a\r\n")
        temporary = self.write("temporary/kept", "").parent
        with mock.patch.dict(os.environ, dict.fromkeys(("TMPDIR", "TMP"), str(temporary))):
            self.call("--known", "known.txt", "--check", "--exec", sys.executable, "-m", "pytest")
        self.assertEqual(os.listdir(temporary), ["kept"])

    def test_arguments_input_and_status_pass_through(self):
        arguments = ["", "a b", 'say "hi"', "end\\", "a b\\", '\\"', "*", "%PATH%", "a&b", NAME]
        echo = "import json, sys; print(json.dumps([input(), *sys.argv[1:]])); sys.exit(7)"
        done = self.call("-o", "r.xml", "--exec", sys.executable, "-c", echo, *arguments, stdin=b"typed\n", status=7)
        self.assertEqual(json.loads(done.stdout), ["typed", *arguments])

    @unittest.skipUnless(WINDOWS, "batch files are Windows's")
    def test_the_arguments_of_a_batch_file_stay_text(self):
        self.write("show.py", "import json, sys; print(json.dumps(sys.argv[1:])); sys.exit(7)")
        self.write("tests.cmd", f'@"{sys.executable}" show.py %*\r\n')
        arguments = ["a b", "a&echo b", "x>y"]
        done = self.call("-o", "r.xml", "--exec", "tests", *arguments, status=7)
        self.assertEqual(json.loads(done.stdout), arguments)
        self.assertIn(b"cannot run", self.call("-o", "r.xml", "--exec", "tests", "%PATH%", status=127).stderr)

    def test_a_command_that_is_not_found_is_red(self):
        self.call("-o", "r.xml", "--exec", "no-such-runner", status=127)
        self.assertIn("cannot run no-such-runner", "".join(self.errors().values()))

    def test_a_timeout_names_the_hung_test_and_ends_the_whole_tree(self):
        process, connections = self.start_hanging("--timeout", "15s")
        self.assertNotEqual(process.wait(PATIENCE), 0)
        self.assert_all_die(connections)
        self.assertEqual(self.errors()["test_a"], "")
        self.assertIn("timed out", self.errors()["test_hangs"])
        self.assertIn("line 11 in test_hangs", (self.folder / "r.xml").read_text("utf-8"))

    def test_ctrl_c_leaves_a_report_and_ends_the_whole_tree(self):
        if WINDOWS:
            process, connections = self.start_hanging(launcher=[sys.executable, "-c", KEYBOARD],
                                                      creationflags=subprocess.CREATE_NO_WINDOW)
            process.stdin.close()
        else:
            process, connections = self.start_hanging(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            process.send_signal(signal.SIGINT)
        self.assertNotEqual(process.wait(PATIENCE), 0)
        self.assert_all_die(connections)
        self.assertEqual(self.errors()["test_a"], "")
        self.assertTrue(self.errors()["test_hangs"])

    def test_the_whole_tree_dies_with_testglean(self):
        process, connections = self.start_hanging()
        process.kill()
        self.assert_all_die(connections)
