"""Encodings, byte order marks, and bytes that are not text."""
import json

from support import FolderCase, read_log, testglean

RULE = "-" * 70


def log_of(name, printed=""):
    return (f"{printed}\n{name} (m.T.{name}) ... FAIL\n\n{'=' * 70}\nFAIL: {name} (m.T.{name})\n{RULE}\n"
            f"AssertionError: no {name}\n\n{RULE}\nRan 1 test in 0.001s\n\nFAILED (failures=1)\n")


def names(log, *arguments):
    return [test["name"] for test in read_log(log, *arguments)[1]]


class Logs(FolderCase):
    def test_a_mark_names_the_encoding_whatever_the_option_says(self):
        for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
            with self.subTest(encoding):
                log = ("\ufeff" + log_of("test_é𠀀", "𠀀 and more\n" * 20000)).encode(encoding)
                self.assertEqual(names(log, "--encoding", "cp1252"), ["test_é𠀀"])

    def test_the_option_names_it_otherwise(self):
        for encoding, name in [("cp1252", "test_œ"), ("Shift_JIS", "test_試験"), ("UTF-16LE", "test_é"),
                               ("utf-8", "test_é")]:
            with self.subTest(encoding):
                done = testglean("--encoding", encoding, "-f", "ids",
                                 stdin=log_of(name, f"{name}!\n" * 20000).encode(encoding))
                self.assertEqual((done.stdout, done.stderr), (f"m.T.{name}\n", ""))

    def test_the_option_leaves_stored_reports_alone(self):
        for form in ("jsonl", "junit"):
            stored = testglean("-f", form, stdin=log_of("test_é")).stdout
            self.assertEqual(names(stored, "--encoding", "cp1252"), ["test_é"], form)

    def test_a_report_that_declares_an_unknown_encoding_is_refused(self):
        done = testglean(stdin='<?xml version="1.0" encoding="x-runes"?><testsuite tests="0"/>')
        self.assertEqual((done.returncode, "x-runes" in done.stderr), (2, True))

    def test_an_unknown_encoding_is_bad_usage(self):
        done = testglean("--encoding", "klingon", stdin=log_of("test_a"))
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("--encoding 'klingon'", done.stderr)

    def test_kept_text_is_repaired_with_one_warning_in_every_format(self):
        for form in ("junit", "jsonl", "csv", "summary", "ids", "markdown", "html", "ctrf", "github", "brief",
                     "explain"):
            with self.subTest(form):
                done = testglean("-f", form, stdin=log_of("test_café").encode("cp1252"))
                self.assertIn("test_caf\ufffd", done.stdout)
                self.assertRegex(done.stderr, r"\Atestglean: -: warning: .*--encoding.*\n\Z")

    def test_a_repaired_test_keeps_its_failure(self):
        runs, tests = read_log(log_of("test_café").encode("cp1252"))
        self.assertEqual((runs[0]["state"], [test["message"] for test in tests]), ("verified", ["no test_caf\ufffd"]))

    def test_text_that_is_not_kept_gets_no_warning(self):
        done = testglean("--strict", stdin=log_of("test_a", "Téléchargement").encode("cp1252"))
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_reading_goes_on_after_what_the_encoding_does_not_allow(self):
        broken = {"UTF-16LE": log_of("test_\ud800x").encode("utf-16-le", "surrogatepass") + b"!",
                  "cp1252": log_of("test_\x81x").encode("latin-1")}
        for encoding, log in broken.items():
            with self.subTest(encoding):
                done = testglean("--strict", "--encoding", encoding, "-f", "ids", stdin=log)
                self.assertEqual((done.returncode, done.stdout), (0, "m.T.test_\ufffdx\n"))
                self.assertRegex(done.stderr, r"\A[^\n]*--encoding.*\n\Z")


class JoinedLists(FolderCase):
    def test_a_mark_is_where_another_list_starts(self):
        log = self.write("x-1.log", "test_a (m.T) ... ok\ntest_b (m.T) ... ok\n\n"
                         f"{RULE}\nRan 2 tests in 0.001s\n\nOK\n")
        first, second = (json.dumps({"instance_id": name, "FAIL_TO_PASS": ["m.T.test_a"]}) for name in ("x-2", "x-1"))
        for text in ("\ufeffm.T.test_a\r\n\ufeffm.T.test_b\r\n", "\ufeffm.T.test_a\ufeff\ufeffm.T.test_b",
                     f"\ufeff{first}\r\n\ufeff{second}", f"\ufeff[{first}]\ufeff[{second}]"):
            for encoding in ("utf-8", "utf-16-le"):
                with self.subTest(text=text, encoding=encoding):
                    done = testglean("--by", "log", "-f", "jsonl", "--expect",
                                     self.write("list", text.encode(encoding)), log)
                    self.assertIs(json.loads(done.stdout.splitlines()[0])["met"], True, done.stderr)
