"""Packs the static executable and the Python module into a wheel, for pip (PEP 517) and for `make wheel`.

It uses only the standard library, so that pip can build from a clone in a bare environment with no package index.
"""
from __future__ import annotations

import base64
import hashlib
import io
import os
import platform
import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
[VERSION] = re.findall(r'TG_VERSION "(.*)"', (ROOT / "include/testglean.h").read_text(encoding="utf-8"))
NAME = f"testglean-{VERSION}"
ELF_MACHINES = {3: "i686", 62: "x86_64", 183: "aarch64"}
METADATA = f"""\
Metadata-Version: 2.1
Name: testglean
Version: {VERSION}
Summary: Python unittest and pytest results out of console logs
Requires-Python: >=3.8
Classifier: Operating System :: POSIX :: Linux
Classifier: Topic :: Software Development :: Testing
Classifier: Typing :: Typed
Description-Content-Type: text/markdown

""".encode() + (ROOT / "README.md").read_bytes()


def tags(executable: bytes) -> list[str]:
    """The module is pure Python, and the executable loads no library, so it runs beside any glibc or musl.

    The versions are those of the oldest policies whose kernels it runs on: glibc's static code needs Linux 3.2.
    """
    machine = ELF_MACHINES.get(int.from_bytes(executable[18:20], "little"))
    if not machine:
        return [f"linux_{platform.machine()}"]
    return [f"{policy}_{machine}" for policy in ("manylinux_2_17", "musllinux_1_1")]


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def pack(build: Path, destination: Path) -> str:
    """Write the wheel of what `make static` left in `build`, and return its file name."""
    info, command = f"{NAME}.dist-info", f"{NAME}.data/scripts/testglean"
    module = ROOT / "src/python/testglean"
    files = {f"testglean/{path.name}": path.read_bytes() for path in sorted(module.glob("*.py"))}
    files["testglean/py.typed"] = b""
    files[command] = (build / "testglean-static").read_bytes()
    platforms = tags(files[command])
    for page in sorted(ROOT.glob("man/*.[1357]")):
        files[f"{NAME}.data/data/share/man/man{page.suffix[1:]}/{page.name}"] = page.read_bytes()
    files[f"{info}/licenses/NOTICES"] = (build / "testglean-static.notices").read_bytes()
    files[f"{info}/METADATA"] = METADATA
    files[f"{info}/WHEEL"] = ("Wheel-Version: 1.0\nGenerator: testglean\nRoot-Is-Purelib: false\n"
                              + "".join(f"Tag: py3-none-{tag}\n" for tag in platforms)).encode()
    files[f"{info}/RECORD"] = ("".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n").encode()

    wheel = destination / f"{NAME}-py3-none-{'.'.join(platforms)}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if name == command else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return wheel.name


def make(target: str) -> None:
    if subprocess.call(f"make -j{os.cpu_count() or 1} BUILD=build {target}", shell=True, cwd=ROOT) != 0:
        sys.exit(f"`make {target}` failed. It needs Debian or Ubuntu, and the packages that `make deps` installs.")


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    make("static")
    return pack(ROOT / "build", Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The tarball of `make dist`, with the PKG-INFO that Python's tools look for."""
    make("dist")
    name = f"{NAME}.tar.gz"
    with tarfile.open(ROOT / "build" / name) as dist:
        members = [(member, dist.extractfile(member)) for member in dist]
        contents = [(member, io.BytesIO(file.read()) if file else None) for member, file in members]
    info = tarfile.TarInfo(f"{NAME}/PKG-INFO")
    info.size = len(METADATA)
    with tarfile.open(Path(sdist_directory, name), "w:gz") as sdist:
        for member, content in (*contents, (info, io.BytesIO(METADATA))):
            sdist.addfile(member, content)
    return name


if __name__ == "__main__":
    print(Path(sys.argv[1], pack(Path(sys.argv[1]), Path(sys.argv[1]))))
