"""The logs that consumers are tried on, and the tools they need. SHARED names the folder of corpus and schemas."""
import os
import shutil
from pathlib import Path

from support import ROOT, SAMPLES

SHARED = Path(os.environ.get("SHARED", ROOT.parent / "shared")).resolve()
PYTORCH_LOG = SHARED / "corpus/ci-pytorch-windows.log.xz"
XDIST_LOG = SHARED / "corpus/ci-gha-pytest-xdist-colour.log.xz"


def all_logs():
    samples = sorted(SAMPLES.rglob("*.log"))
    if not samples:
        raise AssertionError(f"no log in {SAMPLES}")
    return [*samples, PYTORCH_LOG, XDIST_LOG]


def tool(name):
    """The path of a program: from the variable of its name in capitals, else from PATH."""
    variable = name.upper().replace("-", "_")
    path = shutil.which(os.environ.get(variable, name))
    if not path:
        raise AssertionError(f"{name} is needed: put it on PATH, or set {variable}")
    return path
