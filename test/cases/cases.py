"""Writes the expected result of each case anew, or of those whose FOLDER/NAME starts with an argument."""
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
BINARY = Path(os.environ.get("TESTGLEAN", HERE.parent.parent / "build/testglean")).resolve()
LOGS = sorted(HERE.glob("*/*.log"))
LEADS = {"run": ["runner", "state"], "test": ["status", "id"], "empty_log": ["type"]}
# These repeat other keys, or belong to the writers.
LEFT_OUT = {"type", "format", "source", "run", "records", "cause", "verdict", "red", "doubt", "directory", "properties"}


def run(log, *arguments):
    return subprocess.run([BINARY, *arguments], input=log.read_bytes(), capture_output=True, timeout=60)


def options_of(log):
    expected = log.with_suffix(".expected")
    first = expected.read_text().partition("\n")[0] if expected.exists() else ""
    return shlex.split(first.partition(": ")[2]) if first.startswith("options: ") else []


def known(record):
    """The record without what is unknown or empty."""
    if isinstance(record, list):
        return [known(item) for item in record]
    if not isinstance(record, dict):
        return record
    return {key: known(value) for key, value in record.items()
            if key not in LEFT_OUT and value is not None and value is not False and value != []
            and (key, value) != ("retried", 0)}


def result_of(log):
    options = options_of(log)
    done = run(log, "--check", "-f", "jsonl", *options)
    lines = [f"options: {shlex.join(options)}"] * bool(options) + [f"exit: {done.returncode}"]
    warned = re.findall(r"^testglean: -:(\d+): warning", done.stderr.decode(), re.M)
    lines += ["warnings at: " + " ".join(warned)] * bool(warned)
    for record in map(json.loads, done.stdout.splitlines()):
        lead = "  " * (record["type"] == "test") + " ".join(record.pop(key) for key in LEADS[record["type"]])
        lines.append(f"{lead}  {json.dumps(known(record), ensure_ascii=False)}")
    return "\n".join(lines + [""])


if __name__ == "__main__":
    for path in LOGS:
        if str(path.relative_to(HERE)).startswith(tuple(sys.argv[1:]) or ""):
            path.with_suffix(".expected").write_text(result_of(path))
