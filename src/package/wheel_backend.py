"""Packs an executable and the Python module into a wheel, for pip (PEP 517) and for `make release`.

It uses only the standard library, so that pip can build from a clone in a bare environment with no package index.
"""
from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
[VERSION] = re.findall(r'TG_VERSION "(.*)"', (ROOT / "include/testglean.h").read_text(encoding="utf-8"))
NAME = f"testglean-{VERSION}"
# The module is pure Python, and on Linux the executable loads no library, so it runs beside any glibc or musl.
TAGS = {
    "linux-x86_64": ["manylinux_2_17_x86_64", "musllinux_1_1_x86_64"],
    "linux-aarch64": ["manylinux_2_17_aarch64", "musllinux_1_1_aarch64"],
    "windows-x86_64": ["win_amd64"],
    "macos-arm64": ["macosx_11_0_arm64"],
    "macos-x86_64": ["macosx_11_0_x86_64"],
}


def description() -> str:
    """The README without its pictures and links to other files, which lead nowhere outside the repository."""
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    text = re.sub(r"!\[[^]]*\]\((?!https?:)[^)]*\)\n*", "", text)
    return re.sub(r"\[([^]]*)\]\((?!https?:)[^)]*\)", r"\1", text)


def metadata(has_notices: bool) -> bytes:
    fields = [
        "Metadata-Version: 2.4",
        "Name: testglean",
        f"Version: {VERSION}",
        "Summary: Python unittest and pytest results out of console logs",
        "Requires-Python: >=3.8",
        *(["License-File: NOTICES"] if has_notices else []),
        "Classifier: Operating System :: MacOS",
        "Classifier: Operating System :: Microsoft :: Windows",
        "Classifier: Operating System :: POSIX :: Linux",
        "Classifier: Topic :: Software Development :: Testing",
        "Classifier: Typing :: Typed",
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join([*fields, "", description()]).encode()


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def pack(executable: Path, platforms: list[str], notices: Path | None, destination: Path) -> str:
    """Write the wheel and return its file name. `notices` are those of the libraries inside the executable."""
    info, command = f"{NAME}.dist-info", f"{NAME}.data/scripts/testglean{executable.suffix}"
    module = ROOT / "src/python/testglean"
    files = {f"testglean/{path.name}": path.read_bytes() for path in sorted(module.glob("*.py"))}
    files["testglean/py.typed"] = b""
    files[command] = executable.read_bytes()
    for page in sorted(ROOT.glob("man/*.[1357]")):
        files[f"{NAME}.data/data/share/man/man{page.suffix[1:]}/{page.name}"] = page.read_bytes()
    if notices:
        files[f"{info}/licenses/NOTICES"] = notices.read_bytes()
    files[f"{info}/METADATA"] = metadata(notices is not None)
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
        sys.exit(f"`make {target}` failed. It needs the packages that `make deps` installs.")


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """For this machine alone: the executable uses the system's libraries, so that no cross compiler is needed."""
    make("build/testglean")
    tag = re.sub(r"[-.]", "_", sysconfig.get_platform())
    return pack(ROOT / "build/testglean", [tag], None, Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The tarball of `make dist`, with the PKG-INFO that Python's tools look for."""
    make("dist")
    name = f"{NAME}.tar.gz"
    with tarfile.open(ROOT / "build" / name) as dist:
        members = [(member, dist.extractfile(member)) for member in dist]
        contents = [(member, io.BytesIO(file.read()) if file else None) for member, file in members]
    info = tarfile.TarInfo(f"{NAME}/PKG-INFO")
    fields = metadata(has_notices=False)
    info.size = len(fields)
    with tarfile.open(Path(sdist_directory, name), "w:gz") as sdist:
        for member, content in (*contents, (info, io.BytesIO(fields))):
            sdist.addfile(member, content)
    return name


if __name__ == "__main__":
    _, built, platform, notices_file, folder = sys.argv
    print(Path(folder, pack(Path(built), TAGS[platform], Path(notices_file), Path(folder))))
