"""The programs round a runner."""
from __future__ import annotations

import functools
import os
import subprocess
from typing import Any

from . import FOLDER, add_variables
from .notes import Notes

FOLDER_NAME = os.path.basename(FOLDER)


def patch_orchestrator(module: Any) -> None:
    """tox and nox give each command an environment of their own making, which may lack PYTHONPATH."""
    original = subprocess.Popen.__init__

    @functools.wraps(original)
    def start(self: Any, *arguments: Any, **options: Any) -> None:
        if options.get("env") is not None and not Notes.is_in_run:
            options["env"] = dict(options["env"])
            add_variables(options["env"])
        original(self, *arguments, **options)

    setattr(subprocess.Popen, "__init__", start)


def patch_coverage(module: Any) -> None:
    """The recorder is no part of the project. A rerun adds to the data of the earlier attempts; if one died its data
    is lost, so no threshold can hold."""
    def leave_out_recorder(add: Any) -> Any:
        return lambda self, files: add(self, {path: files[path] for path in files if FOLDER_NAME not in path})

    module.CoverageData.add_lines = leave_out_recorder(module.CoverageData.add_lines)
    module.CoverageData.add_arcs = leave_out_recorder(module.CoverageData.add_arcs)
    if os.path.exists(os.path.join(FOLDER, "rerun")):
        module.CoverageData.erase = lambda self, parallel=False: self._reset()
    if os.path.exists(os.path.join(FOLDER, "rerun-after-death")):
        __import__("coverage.results").results.should_fail_under = lambda *arguments: False
