"""Archives, folders and damaged input."""
import bz2
import gzip
import io
import lzma
import os
import random
import subprocess
import tarfile
import zipfile

from support import SAMPLES, FolderCase, read_log, records, testglean

LOG = (SAMPLES / "unittest.log").read_bytes()
TESTS = 9


def zipped(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


def zstd(content):
    return subprocess.run(["zstd", "-c"], input=content, capture_output=True, check=True).stdout


def sources(content):
    return [run["source"] for run in read_log(content)[0]]


class Archives(FolderCase):
    def test_each_kind_from_a_file_and_a_pipe(self):
        for content in (gzip.compress(LOG), lzma.compress(LOG), bz2.compress(LOG), zstd(LOG), zipped({"a": LOG}),
                        gzip.compress(LOG[:99]) + gzip.compress(LOG[99:]), tarred({"a": LOG}),
                        lzma.compress(tarred({"empty": b"", "a.gz": gzip.compress(LOG)}))):
            for done in (testglean("-f", "jsonl", stdin=content), testglean("-f", "jsonl", self.write("in", content))):
                self.assertEqual((done.returncode, done.stderr, len(records(done.stdout)[1])), (0, "", TESTS))

    def test_each_member_is_a_source(self):
        self.assertEqual(sources(zipped({"b/": b"", "b/größe.log": LOG, "a.log": LOG})), ["-/b/größe.log", "-/a.log"])

    def test_a_github_archive_counts_each_test_once(self):
        members = {"unit/3_Test.txt": LOG, "-1_unit.txt": LOG, "0_lint.txt": LOG, "lint/2_Test.txt": LOG,
                   "docs/2_Test.txt": LOG}
        self.assertEqual(sources(zipped(members)), ["-/-1_unit.txt", "-/0_lint.txt", "-/docs/2_Test.txt"])

    def test_so_does_an_unpacked_one(self):
        for name in ("unit/3_Test.txt", "unit/other.log", "0_unit.txt", "docs/2_Test.txt"):
            self.write(name, LOG)
        runs, _ = records(testglean("-f", "jsonl", ".", cwd=self.folder).stdout)
        self.assertEqual([run["source"] for run in runs], ["./0_unit.txt", "./docs/2_Test.txt", "./unit/other.log"])

    def test_a_member_with_a_damaged_header_is_missed(self):
        head, _, tail = zipped({"a": LOG, "b": LOG}).rpartition(b"PK\3\4")
        done = testglean("-f", "jsonl", stdin=head + b"PK\3\7" + tail)
        self.assertEqual((done.returncode, len(records(done.stdout)[1])), (2, TESTS))

    def test_a_log_is_not_taken_for_an_archive(self):
        for content in (b"\0" * 2048 + LOG, LOG + zipped({"a": b"x"}), gzip.compress(b"\0" * 2048 + LOG),
                        b"+/v8\n" + LOG):
            self.assertEqual(sources(content), ["-"])

    def test_a_truncated_one_keeps_what_was_read(self):
        noise = "".join(f"{random.Random(n).random()}\n" for n in range(60_000)).encode()
        for content in (gzip.compress(LOG + noise), lzma.compress(LOG + noise), zstd(LOG + noise),
                        zipped({"a": LOG + noise}), tarred({"a": LOG, "b": noise})):
            done = testglean("-f", "jsonl", stdin=content[:len(content) * 9 // 10])
            self.assertEqual((done.returncode, len(records(done.stdout)[1])), (2, TESTS))
            self.assertEqual(done.stderr.count("truncated or corrupt"), 1)

    def test_a_corrupt_member_does_not_stop_the_next(self):
        done = testglean("-f", "jsonl", stdin=zipped({"a": b"some text", "b": LOG}, zipfile.ZIP_STORED)
                         .replace(b"some text", b"same text"))
        self.assertEqual((done.returncode, len(records(done.stdout)[1])), (2, TESTS))
        self.assertIn("CRC", done.stderr)

    def test_deeper_nesting_is_refused(self):
        for content in (zipped({"a.zip": zipped({"b": LOG})}), gzip.compress(gzip.compress(LOG)),
                        tarred({"a.gz.xz": lzma.compress(gzip.compress(LOG))})):
            done = testglean(stdin=content)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn("nested too deeply", done.stderr)


class Folders(FolderCase):
    def test_walked_in_order_without_loops_or_pipes(self):
        for name in ("b.log", "a/z.log", "B.log"):
            self.write(name, LOG)
        (self.folder / "a/loop").symlink_to(self.folder)
        (self.folder / "self").symlink_to("self")
        os.mkfifo(self.folder / "pipe")
        done = testglean("-f", "jsonl", ".", cwd=self.folder)
        self.assertEqual(done.returncode, 0)
        self.assertEqual([run["source"] for run in records(done.stdout)[0]], ["./B.log", "./a/z.log", "./b.log"])

    def test_one_bad_file_does_not_stop_the_others(self):
        self.write("a.gz", b"\x1f\x8b\x08 damaged")
        self.write("b.log", LOG)
        done = testglean("-f", "jsonl", self.folder)
        self.assertEqual((done.returncode, len(records(done.stdout)[1])), (2, TESTS))
        self.assertIn("a.gz: error: truncated or corrupt gzip", done.stderr)
