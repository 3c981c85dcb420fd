"""The worked example of testglean-compare(7): a history of builds, its quarantine and its shards."""
import os
import re
import subprocess
import sys

from awkward import rule
from support import BINARY, ROOT, FolderCase, testglean

MANUAL = (ROOT / "man/testglean-compare.7").read_text().replace("\\e", "\\")


def pytest_log(results):
    """A run of pytest -vv --durations=0. `results` maps ids to whether they passed, and their seconds."""
    failed = [name for name, (passed, _) in results.items() if not passed]
    counts = [f"{count} {word}" for count, word in ((len(failed), "failed"), (len(results) - len(failed), "passed"))
              if count]
    return "\n".join([
        rule("test session starts"), f"collecting ... collected {len(results)} items", "",
        *(f"{name} {'PASSED' if passed else 'FAILED'} [100%]" for name, (passed, _) in results.items()), "",
        rule("slowest durations"), *(f"{seconds:.2f}s call     {name}" for name, (_, seconds) in results.items()),
        *[rule("short test summary info")] * bool(failed), *(f"FAILED {name} - assert 7 == 10" for name in failed),
        rule(f"{', '.join(counts)} in 3.00s"), ""])


def shards_of(build):
    return ({"test_cart.py::test_total": (build < 44, 0.1), "test_cart.py::test_empty": (True, 0.1)},
            {"test_pay.py::test_card": (build not in (42, 46), 0.3),
             "test_pay.py::test_search": (True, 0.2 if build < 44 else 1.4)})


class Manual(FolderCase):
    def test_each_command_prints_what_is_shown(self):
        self.write("bin/python3", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n').chmod(0o755)
        (self.folder / "bin/testglean").symlink_to(BINARY)
        (self.folder / "reports").mkdir()
        for build in range(41, 47):
            for shard, results in enumerate(shards_of(build), 1):
                self.write("ci.log", pytest_log(results))
                if (build, shard) != (46, 2):
                    testglean("-p", f"build={build}", "-p", f"commit=f00d{build}", "-p", "branch=main",
                              "-o", f"reports/{build}-{shard}.jsonl", "ci.log", cwd=self.folder)
        examples = re.findall(r"^\$ (.*)\n((?:(?!\$ |\.Ed).*\n)*)", MANUAL, re.M)
        self.assertGreater(len(examples), 5)
        for command, shown in examples:
            done = subprocess.run(["sh", "-c", command], cwd=self.folder, capture_output=True, text=True,
                                  env={"PATH": f"{self.folder}/bin:{os.environ['PATH']}"})
            self.assertEqual((done.returncode, done.stderr, done.stdout), (0, "", shown), command)
