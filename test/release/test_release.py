"""The files of `make release`, as far as they can be checked without running them."""
import base64
import csv
import email
import hashlib
import re
import struct
import subprocess
import sys
import zipfile

from support import ROOT, FolderCase

RELEASE = ROOT / "build/release"
# The platform that pip would find itself on, and the executable that it must get there.
EXECUTABLES = {
    "manylinux_2_17_x86_64": "testglean-linux-x86_64",
    "musllinux_1_1_x86_64": "testglean-linux-x86_64",
    "manylinux_2_17_aarch64": "testglean-linux-aarch64",
    "musllinux_1_1_aarch64": "testglean-linux-aarch64",
    "win_amd64": "testglean-windows-x86_64.exe",
    "macosx_15_0_arm64": "testglean-macos-arm64",
    "macosx_11_0_x86_64": "testglean-macos-x86_64",
}
LC_LOAD_DYLIB, LC_CODE_SIGNATURE, LC_BUILD_VERSION = 0x0C, 0x1D, 0x32
PT_DYNAMIC = 2


def load_commands(executable):
    count, offset = struct.unpack_from("<I", executable, 16)[0], 32
    for _ in range(count):
        kind, size = struct.unpack_from("<II", executable, offset)
        yield kind, executable[offset:offset + size]
        offset += size


class Release(FolderCase):
    def test_the_checksums_cover_every_file(self):
        sums = subprocess.check_output(["sha256sum", "--check", "SHA256SUMS"], cwd=RELEASE, text=True)
        names = re.findall(r"(.*): OK", sums)
        self.assertEqual(len(names), 11)
        self.assertLessEqual({"NOTICES", *EXECUTABLES.values()}, set(names))

    def test_pip_picks_the_wheel_with_the_right_executable(self):
        for platform, name in EXECUTABLES.items():
            with self.subTest(platform):
                subprocess.run([sys.executable, "-m", "pip", "download", "--quiet", "--no-index", "--only-binary=:all:",
                                "--find-links", RELEASE, "--platform", platform, "--dest", self.folder / platform,
                                "testglean"], check=True)
                with zipfile.ZipFile(*(self.folder / platform).iterdir()) as wheel:
                    [command] = [member for member in wheel.namelist() if "/scripts/" in member]
                    self.assertEqual(command.endswith(".exe"), name.endswith(".exe"))
                    self.assertTrue(wheel.read(command) == (RELEASE / name).read_bytes())

    def test_each_wheel_describes_itself(self):
        paths = list(RELEASE.glob("*.whl"))
        self.assertGreaterEqual(len(paths), 5)
        for path in paths:
            with self.subTest(path.name), zipfile.ZipFile(path) as wheel:
                info = "-".join(path.name.split("-")[:2]) + ".dist-info"
                metadata = email.message_from_bytes(wheel.read(f"{info}/METADATA"))
                notices = wheel.read(f"{info}/licenses/{metadata['License-File']}")
                self.assertEqual(notices, (RELEASE / "NOTICES").read_bytes())
                self.assertIn("testglean", metadata.get_payload())
                self.assertEqual(re.findall(r"""(?:\]\(|(?:src|href)=["'])(?!https?:).*""", metadata.get_payload()), [])
                rows = csv.reader(wheel.read(f"{info}/RECORD").decode().splitlines())
                recorded = {name: digest for name, digest, _ in rows}
                self.assertEqual(list(recorded), wheel.namelist())
                for name in wheel.namelist()[:-1]:
                    digest = base64.urlsafe_b64encode(hashlib.sha256(wheel.read(name)).digest())
                    self.assertEqual(f"{recorded[name]}=", f"sha256={digest.decode()}")

    def test_the_linux_files_load_no_library(self):
        for processor, machine in (("x86_64", 62), ("aarch64", 183)):
            executable = (RELEASE / f"testglean-linux-{processor}").read_bytes()
            found, table, size, count = struct.unpack_from("<18xH12xQ14xHH", executable)
            self.assertEqual(found, machine)
            segments = [struct.unpack_from("<I", executable, table + size * n)[0] for n in range(count)]
            self.assertNotIn(PT_DYNAMIC, segments)

    def test_the_windows_file_loads_only_the_systems_libraries(self):
        headers = subprocess.check_output(["objdump", "-p", RELEASE / "testglean-windows-x86_64.exe"], text=True)
        names = {name.lower() for name in re.findall(r"DLL Name: (?!api-ms-win-crt-)(.*)", headers)}
        self.assertEqual(names - {"advapi32.dll"}, {"kernel32.dll"})

    def test_the_macos_files_load_only_the_systems_libraries_from_macos_11_on(self):
        for processor, cpu in (("arm64", 0x0100000C), ("x86_64", 0x01000007)):
            executable = (RELEASE / f"testglean-macos-{processor}").read_bytes()
            self.assertEqual(struct.unpack_from("<II", executable), (0xFEEDFACF, cpu))
            commands = list(load_commands(executable))
            self.assertEqual({command[24:].rstrip(b"\0") for kind, command in commands if kind == LC_LOAD_DYLIB},
                             {b"/usr/lib/libSystem.B.dylib", b"/usr/lib/libiconv.2.dylib"})
            self.assertEqual(struct.unpack_from("<12xI", dict(commands)[LC_BUILD_VERSION]), (11 << 16,))
            # Apple's processors run no code without a signature, but the linker's own will do.
            self.assertTrue(processor != "arm64" or LC_CODE_SIGNATURE in dict(commands))
