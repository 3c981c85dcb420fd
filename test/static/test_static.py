"""The static executable, alone in an otherwise empty root. TESTGLEAN names it."""
import bz2
import gzip
import io
import lzma
import os
import shutil
import subprocess
import tarfile
import zipfile

from support import BINARY, SAMPLES, FolderCase, records

LOG = (SAMPLES / "pytest.log").read_text().replace("test_french", "test_français").encode()
CHROOT = ["/usr/sbin/chroot"] if os.geteuid() == 0 else ["/usr/bin/unshare", "--map-root-user", "--root"]


def zipped(name, method):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        archive.writestr(name, LOG)
    return packed.getvalue()


def tarred(name):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.PAX_FORMAT) as archive:
        member = tarfile.TarInfo(name)
        member.size = len(LOG)
        archive.addfile(member, io.BytesIO(LOG))
    return packed.getvalue()


class EmptyRoot(FolderCase):
    def setUp(self):
        super().setUp()
        shutil.copy(BINARY, self.folder / "testglean")

    def run_there(self, *arguments):
        return subprocess.run([*CHROOT, self.folder, "/testglean", *arguments], env={}, capture_output=True,
                              encoding="utf-8", timeout=300)

    def read(self, content):
        self.write("input", content)
        done = self.run_there("--strict", "-f", "jsonl", "input")
        self.assertEqual(done.returncode, 0, done.stderr)
        return records(done.stdout)[1]

    def assert_is_the_log(self, tests):
        self.assertEqual(len(tests), 19)
        self.assertIn("test_français", [test["name"] for test in tests])

    def test_it_writes_report_files(self):
        self.write("ci.log", (SAMPLES / "pytest.log").read_bytes())
        done = self.run_there("ci.log", "-o", "report.xml", "-o", "report.html", "--check")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertEqual((self.folder / "report.xml").read_text().count("<testcase "), 19)
        self.assertIn("test_french", (self.folder / "report.html").read_text())

    def test_it_decompresses(self):
        zstd = subprocess.run(["zstd"], input=LOG, capture_output=True, check=True).stdout
        for kind, content in {"gzip": gzip.compress(LOG), "xz": lzma.compress(LOG), "bzip2": bz2.compress(LOG),
                              "zstd": zstd}.items():
            with self.subTest(kind):
                self.assert_is_the_log(self.read(content))

    def test_it_unpacks_archives_and_keeps_their_names(self):
        name = "journée.log"
        archives = {"zip": zipped(name, zipfile.ZIP_DEFLATED), "zip of bzip2": zipped(name, zipfile.ZIP_BZIP2),
                    "tar": tarred(name), "tar.xz": lzma.compress(tarred(name))}
        for kind, content in archives.items():
            with self.subTest(kind):
                tests = self.read(content)
                self.assert_is_the_log(tests)
                self.assertIn(name, tests[0]["source"])

    def test_it_reads_the_unicode_encodings(self):
        for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
            with self.subTest(encoding):
                self.assert_is_the_log(self.read(f"\ufeff{LOG.decode()}".encode(encoding)))

    def test_it_reads_junit_in_the_encoding_that_it_declares(self):
        letters = {"ISO-8859-1": "é", "windows-1252": "€", "ISO-8859-15": "œ", "windows-1251": "ж", "KOI8-R": "ж",
                   **dict.fromkeys(["Shift_JIS", "EUC-JP", "GB2312", "GBK", "GB18030", "Big5", "EUC-KR"], "本")}
        for encoding, letter in letters.items():
            with self.subTest(encoding):
                report = (f'<?xml version="1.0" encoding="{encoding}"?>\n<testsuite name="s" tests="1">'
                          f'<testcase classname="m.T" name="test_{letter}"/></testsuite>\n')
                self.assertEqual([test["name"] for test in self.read(report.encode(encoding))], [f"test_{letter}"])


class Files(FolderCase):
    def test_it_takes_at_most_3_mb(self):
        self.assertLessEqual(BINARY.stat().st_size, 3_000_000)

    def test_the_notices_cover_its_libraries(self):
        notices = BINARY.with_suffix(".notices").read_text()
        for name in ("bzip2", "jansson", "libarchive", "libxml2", "pcre2", "xz", "zlib", "zstd"):
            self.assertIn(f"\n======== {name} ========\n", notices)
        for text in ("Rich Felker", "University of Cambridge", "Daniel Veillard"):
            self.assertTrue(text in notices, text)
        self.assertFalse("LESSER GENERAL PUBLIC" in notices)
