"""Archives, folders and damaged input."""
import bz2
import gzip
import io
import lzma
import os
import random
import re
import subprocess
import tarfile
import types
import zipfile
import zlib
from xml.etree import ElementTree

from support import SAMPLES, FolderCase, read_log, records, testglean

LOG = (SAMPLES / "unittest.log").read_bytes()
TESTS = 9


def zipped(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def zipped_to_a_pipe(members):
    """Each member is a name, its content and its method."""
    out = io.BytesIO()
    with zipfile.ZipFile(types.SimpleNamespace(write=out.write, flush=out.flush), "w") as archive:
        for member in members:
            archive.writestr(*member)
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


def zstd(content, *options):
    return subprocess.run(["zstd", "-c", *options], input=content, capture_output=True, check=True).stdout


COMPRESSORS = {"gzip": gzip.compress, "xz": lzma.compress, "bzip2": bz2.compress, "zstd": zstd}


def with_flipped_bit(content, index):
    changed = bytearray(content)
    changed[index] ^= 1
    return bytes(changed)


def red_testcases(junit):
    """The messages of testglean's own testcases."""
    return [case.find("error").get("message") for case in ElementTree.fromstring(junit).iter("testcase")
            if case.get("classname") == "testglean"]


def sources(content):
    return [run["source"] for run in read_log(content)[0]]


class Archives(FolderCase):
    def test_each_kind_from_a_file_and_a_pipe(self):
        for content in (gzip.compress(LOG), lzma.compress(LOG), bz2.compress(LOG), zstd(LOG), zipped({"a": LOG}),
                        gzip.compress(LOG[:99]) + gzip.compress(LOG[99:]), tarred({"a": LOG}),
                        lzma.compress(tarred({"empty": b"", "a.gz": gzip.compress(LOG)}))):
            for done in (testglean("-f", "jsonl", stdin=content), testglean("-f", "jsonl", self.write("in", content))):
                self.assertEqual((done.returncode, done.stderr, len(records(done.stdout)[1])), (0, "", TESTS))

    def test_a_zip_that_was_written_to_a_pipe(self):
        for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
            content = zipped_to_a_pipe([("d/", b"", zipfile.ZIP_STORED), ("d/a", LOG, method), ("b", LOG, method)])
            done = testglean("-f", "jsonl", stdin=content)
            self.assertEqual((done.returncode, done.stderr, len(records(done.stdout)[1])), (0, "", 2 * TESTS), method)
            self.assertIn("truncated or corrupt", testglean(stdin=content[:len(content) // 3]).stderr)

    def test_such_a_member_far_into_the_zip_is_not_called_corrupt(self):
        for method in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
            done = testglean("-f", "jsonl", stdin=zipped_to_a_pipe(
                [("a", b"building\n" * 9000, zipfile.ZIP_STORED), ("b", LOG, method)]))
            # A later libarchive reads it.
            self.assertTrue("unpack it first" in done.stderr or len(records(done.stdout)[1]) == TESTS, done.stderr)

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


class Damage(FolderCase):
    def assert_damaged(self, content, tests=TESTS):
        done = testglean("-o", "-", "-o", self.folder / "report.jsonl", stdin=content)
        self.assertEqual((done.returncode, done.stderr.count("error: truncated or corrupt")), (2, 1))
        [message] = red_testcases(done.stdout)
        self.assertIn("truncated or corrupt", message)
        self.assertEqual(len(records((self.folder / "report.jsonl").read_text())[1]), tests)

    def test_members_may_follow_one_another_and_be_padded(self):
        for name, compress in COMPRESSORS.items():
            with self.subTest(name):
                content = compress(LOG[:99]) + compress(b"") + compress(LOG[99:]) + bytes(8)
                done = testglean("-f", "jsonl", stdin=content)
                self.assertEqual((done.returncode, done.stderr, len(records(done.stdout)[1])), (0, "", TESTS))

    def test_a_second_member_that_is_damaged_or_cut(self):
        for name, compress in COMPRESSORS.items():
            for second in (with_flipped_bit(compress(LOG), 0), compress(LOG)[:1], compress(LOG)[:12]):
                with self.subTest(name, second=second[:12]):
                    self.assert_damaged(compress(LOG) + second)

    def test_a_wrong_gzip_checksum_or_length(self):
        archive = tarred({"a": LOG}) + bytes(200_000)
        for content in (gzip.compress(LOG), gzip.compress(archive)):
            for index in (-8, -4):
                self.assert_damaged(with_flipped_bit(content, index))
        self.assert_damaged(zipped({"a.gz": with_flipped_bit(gzip.compress(LOG), -8)}))

    def test_nothing_before_a_truncation_is_lost(self):
        stream = zlib.compressobj(wbits=31)
        self.assert_damaged(stream.compress(LOG) + stream.flush(zlib.Z_SYNC_FLUSH))
        for compress in COMPRESSORS.values():
            self.assert_damaged(compress(LOG)[:-2])

    def test_a_tar_file_that_is_cut_between_members(self):
        archive = tarred({"a": LOG, "second": LOG})
        self.assert_damaged(archive[:archive.index(b"second\0")])

    def test_a_log_that_is_cut_before_its_run_is_not_an_empty_report(self):
        self.assert_damaged(gzip.compress(b"building\n")[:-2], tests=0)

    def test_a_long_zstd_window_is_no_damage(self):
        done = testglean("-f", "jsonl", stdin=zstd(LOG, "--long=31"), env={"PATH": ""})
        self.assertEqual((done.returncode, len(records(done.stdout)[1])), (0, TESTS))

    def test_each_bad_input_among_good_ones_is_a_red_testcase(self):
        self.write("good.log", LOG)
        self.write("large.log", LOG * 3)
        self.write("large.gz", gzip.compress(LOG * 3))
        self.write("nested.gz", gzip.compress(gzip.compress(LOG)))
        self.write("bad.jsonl", (SAMPLES / "pytest.jsonl").read_text().split("\n")[0] + "\n{\n")
        for name, cause in (("missing.log", "No such file"), ("large.log", "--max-input"), ("large.gz", "--max-input"),
                            ("nested.gz", "nested too deeply"), ("bad.jsonl", "line 2: ")):
            for inputs in ((name, "good.log"), ("good.log", name)):
                with self.subTest(inputs):
                    done = testglean("--max-input", len(LOG) * 2, *inputs, cwd=self.folder)
                    self.assertEqual(done.returncode, 2)
                    self.assertEqual(sum(cause in message for message in red_testcases(done.stdout)), 1)

    def test_the_red_testcase_survives_being_stored(self):
        stored = testglean("-f", "jsonl", "missing.log", "-", stdin=LOG).stdout.split("\n")[0] + "\n"
        done = testglean("--check", stdin=stored)
        self.assertEqual((done.returncode, red_testcases(done.stdout)), (1, ["No such file or directory"]))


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

    def test_only_history_takes_numbers_by_value(self):
        names = ["1.log", "02.log", "2.log", "10.log", "9" * 30, "build-9/a.log", "build-10/a.log", "build-a"]
        for name in names:
            self.write(name, LOG)
        runs, _ = records(testglean("-f", "jsonl", ".", cwd=self.folder).stdout)
        self.assertEqual([run["source"][2:] for run in runs], sorted(names))
        for name in names:
            self.write(name, "test_a (m.T) ... ok\n")
        warnings = testglean("history", ".", cwd=self.folder).stderr
        self.assertEqual(re.findall(r"testglean: \./(.*?):1: warning", warnings), names)

    def test_one_bad_file_does_not_stop_the_others(self):
        self.write("a.gz", b"\x1f\x8b\x08 damaged")
        self.write("b.log", LOG)
        done = testglean("-f", "jsonl", self.folder)
        self.assertEqual((done.returncode, len(records(done.stdout)[1])), (2, TESTS))
        self.assertIn("a.gz: error: truncated or corrupt gzip", done.stderr)
