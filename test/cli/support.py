"""Shared by the tests that run the command. TESTGLEAN names the binary."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "samples"
BINARY = Path(os.environ.get("TESTGLEAN", ROOT / "build/testglean")).resolve()


def testglean(*arguments, stdin=b"", **options):
    """Run the command. Its stdout and stderr come back as text, which must be valid UTF-8."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([BINARY, *map(str, arguments)], input=data, capture_output=True, timeout=300, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    if done.returncode not in range(5):
        raise AssertionError(f"testglean {arguments} ended with {done.returncode}: {done.stderr[-2000:]}")
    return done


def records(jsonl):
    """The run records and the test records of a JSON Lines report."""
    parsed = [json.loads(line) for line in jsonl.split("\n") if line]
    return [r for r in parsed if r["type"] == "run"], [r for r in parsed if r["type"] == "test"]


def read_log(log, *arguments):
    """The runs and the tests found in a log given as text or bytes."""
    return records(testglean("-f", "jsonl", *arguments, stdin=log).stdout)


class FolderCase(unittest.TestCase):
    """Gives each test an empty folder."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path
