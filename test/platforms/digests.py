"""Prints a digest of each report that a command writes for a set of logs, to be compared between platforms.

usage: digests.py [--logs PATH]... COMMAND...
The logs are the samples and the cases unless others are named. Few processes start, which suits an emulator.
"""
import argparse
import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

FORMATS = ("junit", "csv", "jsonl", "summary", "brief", "ids", "markdown", "html", "ctrf", "github")


def digests(command, name, arguments, formats):
    with tempfile.TemporaryDirectory() as folder:
        outputs = [f"--output={kind}:{Path(folder, kind)}" for kind in formats]
        done = subprocess.run([*command, *arguments, *outputs], input=b"", capture_output=True, timeout=600)
        if done.returncode not in (0, 1, 4):
            sys.exit(f"{name} ended with {done.returncode}: {done.stderr[-2000:]!r}")
        written = {kind: Path(folder, kind).read_bytes() for kind in formats}
    for kind, content in {**written, "stderr": done.stderr}.items():
        yield f"{name} {kind}: exit {done.returncode}, {len(content)} bytes, {hashlib.sha256(content).hexdigest()}\n"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--logs", action="append")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    logs = options.logs or ["samples", "test/cases"]
    for name, arguments, formats in (
        ("convert", logs, FORMATS),
        ("causes", ["--by", "cause", *logs], ("summary", "jsonl")),
        ("diff", ["diff", "samples/pytest.log", "samples/pytest-xdist.log"], ("summary", "markdown", "jsonl")),
        ("history", ["history", "samples/change/nightly"], ("summary", "html", "jsonl")),
    ):
        sys.stdout.buffer.write("".join(digests(options.command, name, arguments, formats)).encode())


if __name__ == "__main__":
    main()
