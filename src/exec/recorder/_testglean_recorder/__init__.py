"""Waits for a runner to be imported, and keeps the tests from noticing.

Every Python of the command pays for this file, so it imports nothing that is not loaded already.
"""
from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any

FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# The process ids of the Pythons that led to this one.
PARENTS = "TESTGLEAN_PARENTS"
# Tells a worker of xdist the number of its run.
WORKER_OF = "TESTGLEAN_WORKER_OF"

# The file of the recorder, and the function in it, that each module is handed to once it is imported.
PATCHES = {
    "_pytest.config": ("for_pytest", "patch"),
    "unittest": ("for_unittest", "patch"),
    "django.test.runner": ("for_unittest", "patch_django"),
    "tox": ("for_tools", "patch_orchestrator"),
    "nox": ("for_tools", "patch_orchestrator"),
    "coverage": ("for_tools", "patch_coverage"),
}

lineage = os.environ.get(PARENTS, "").split() + [str(os.getpid())]


def add_variables(environment: Any) -> None:
    """Lets the recorder reach a Python that is started with this environment."""
    paths = environment.get("PYTHONPATH")
    if FOLDER not in (paths or "").split(os.pathsep):
        environment["PYTHONPATH"] = FOLDER + os.pathsep + paths if paths else FOLDER
    environment[PARENTS] = " ".join(lineage)


def remove_variables() -> None:
    paths = [path for path in os.environ.get("PYTHONPATH", FOLDER).split(os.pathsep) if path != FOLDER]
    for name in (PARENTS, WORKER_OF, "PYTHONPATH"):
        os.environ.pop(name, None)
    if paths:
        os.environ["PYTHONPATH"] = os.pathsep.join(paths)


def marker_of(process: str) -> str:
    """A file that exists while that process is running tests."""
    return os.path.join(FOLDER, "running-" + process)


def patch(name: str, module: Any) -> None:
    file, function = PATCHES[name]
    try:
        getattr(__import__(f"{__name__}.{file}", fromlist=[function]), function)(module)
    except Exception:  # a version that the recorder does not know is read from its text
        pass


class PatchingLoader:
    """Stands in for a module's loader until the module is about to run."""

    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: Any) -> None:
        module.__spec__.loader = module.__loader__ = self.loader
        self.loader.exec_module(module)
        patch(module.__spec__.name, module)


class Finder:
    def __init__(self) -> None:
        self.is_searching = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in PATCHES or self.is_searching:
            return None
        self.is_searching = True
        try:
            finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        finally:
            self.is_searching = False
        if spec and hasattr(spec.loader, "exec_module"):
            loader: Any = PatchingLoader(spec.loader)
            spec.loader = loader
        return spec


def install() -> None:
    if "coverage" in sys.modules:  # a .pth file has started it, so it is measuring this
        patch("coverage", sys.modules["coverage"])
    # A test can hand on a copy of the environment that was made before the variables were removed.
    if WORKER_OF not in os.environ and any(os.path.exists(marker_of(parent)) for parent in lineage[:-1]):
        remove_variables()
        return
    os.environ[PARENTS] = " ".join(lineage)
    sys.meta_path.insert(0, Finder())
