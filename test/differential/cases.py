"""Runs a generated suite on a real interpreter, and stores and loads what came of it."""
import json
import os
import random
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pytest_suite import PytestSuite
from unittest_suite import UnittestSuite

INSIDE = Path(__file__).resolve().parent / "inside"
SUITES = {"unittest": UnittestSuite, "pytest": PytestSuite}


class Python:
    """An interpreter and what is installed for it."""

    def __init__(self, path):
        found = json.loads(subprocess.check_output([path, INSIDE / "probe.py"]))
        self.path = os.path.abspath(shutil.which(path))
        self.version, self.pytest, self.modules = tuple(found["version"]), tuple(found["pytest"]), found["modules"]

    def label(self, runner):
        versions = [self.pytest, self.version] if runner == "pytest" else [self.version]
        return runner + "-" + "-py".join(".".join(map(str, version)) for version in versions)


@dataclass
class Case:
    """A log, and the journal of the runner's callbacks from which the expectation is derived."""

    name: str
    runner: str
    seed: int
    version: list
    command: str
    events: list
    log: bytes

    def save(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{self.name}.log"
        path.write_bytes(self.log)
        fields = {key: value for key, value in vars(self).items() if key != "log"}
        path.with_suffix(".json").write_text(json.dumps(fields, indent=1))
        return path

    @classmethod
    def load(cls, path):
        return cls(log=path.with_suffix(".log").read_bytes(), **json.loads(path.with_suffix(".json").read_text()))


def record(runner, python, seed, before=()):
    """`before` goes in front of the command."""
    name = f"{python.label(runner)}-seed{seed}"
    suite = SUITES[runner](random.Random(name), python)
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "project")
        shutil.copytree(INSIDE, project)
        for path, lines in suite.files.items():
            (project / path).parent.mkdir(parents=True, exist_ok=True)
            (project / path).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        journal = project / "journal"
        journal.touch()
        environment = {key: os.environ[key] for key in ("PATH", "HOME", "LD_LIBRARY_PATH") if key in os.environ}
        environment.update(suite.environment, JOURNAL=str(journal), PYTHONPATH=str(project), PYTHONHASHSEED="0",
                           LC_ALL="C.UTF-8")
        command = [python.path, *suite.arguments]
        log = subprocess.run([*before, *command], cwd=project, env=environment, timeout=300, stdin=subprocess.DEVNULL,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
        events = [json.loads(line) for line in journal.read_text().splitlines()]
    settings = [f"{key}={value}" for key, value in suite.environment.items()]
    return Case(name, runner, seed, list(python.version), shlex.join(settings + command), events, log)
