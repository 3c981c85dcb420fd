"""Where reports go, and what is left when they cannot."""
import os
import resource
import signal
import stat
import subprocess

from support import BINARY, SAMPLES, FolderCase, records, testglean

LOG = SAMPLES / "pytest.log"


class Outputs(FolderCase):
    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def test_prefix_then_option_then_extension(self):
        testglean(LOG, "-o", "a.csv", "-o", "b.unknown", "-o", "jsonl:c.csv", "-o", "d:e.md", cwd=self.folder)
        testglean(LOG, "-f", "csv", "-o", "f.xml", cwd=self.folder)
        self.assertEqual({name: (self.folder / name).read_text()[:2] for name in self.names()},
                         {"a.csv": "so", "b.unknown": "<?", "c.csv": '{"', "d:e.md": "##", "f.xml": "so"})

    def test_many_logs_share_one_csv_header(self):
        self.assertEqual(testglean("-f", "csv", LOG, LOG).stdout.count("source,run,"), 1)

    def test_a_missing_input_leaves_the_old_report(self):
        report = self.write("report.xml", "old")
        done = testglean(self.folder / "missing.log", "-o", report)
        self.assertEqual((done.returncode, report.read_text()), (2, "old"))
        self.assertIn("missing.log: error: No such file or directory", done.stderr)

    def test_a_full_disk_leaves_the_old_report_and_nothing_else(self):
        report = self.write("report.xml", "old")
        done = testglean(LOG, "-o", report, "-o", self.folder / "new.jsonl",
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
        self.assertEqual((done.returncode, report.read_text(), self.names()), (2, "old", ["report.xml"]))
        self.assertIn("report.xml: error: File too large", done.stderr)

    def test_one_failed_output_does_not_stop_the_others(self):
        for bad, cause in (("/dev/full", "No space left"), ("no/folder.xml", "No such file"), (".", "Is a directory")):
            done = testglean(LOG, "-o", bad, "-o", "csv:-", cwd=self.folder)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)
            self.assertIn("test_french", done.stdout)

    def test_a_closed_pipe_ends_it_quietly_after_the_files(self):
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run([BINARY, LOG, "-o", "csv:-", "-o", self.folder / "a.xml"], stdout=writer,
                              stderr=subprocess.PIPE)
        os.close(writer)
        self.assertEqual((done.returncode, done.stderr), (-signal.SIGPIPE, b""))
        self.assertTrue((self.folder / "a.xml").read_text().endswith("</testsuites>\n"))

    def test_a_link_stays_a_link_and_a_file_keeps_its_mode(self):
        target = self.write("target.xml", "old")
        target.chmod(0o640)
        (self.folder / "link.xml").symlink_to("target.xml")
        testglean(LOG, "-o", self.folder / "link.xml")
        self.assertTrue((self.folder / "link.xml").is_symlink())
        self.assertEqual((target.read_text()[:5], stat.S_IMODE(target.stat().st_mode)), ("<?xml", 0o640))

    def test_an_input_is_never_overwritten(self):
        log = self.write("ci.log", LOG.read_text())
        self.assertEqual(testglean(log, "-o", log).returncode, 2)
        self.assertEqual(log.read_text(), LOG.read_text())

    def test_a_report_in_the_folder_being_read_is_not_read(self):
        self.write("ci.log", LOG.read_text())
        report = self.write("z/all.jsonl", (SAMPLES / "pytest.jsonl").read_text())
        testglean(self.folder, "-o", report)
        self.assertEqual(report.read_text().count('"type":"run"'), 1)

    def test_a_closed_standard_descriptor_is_not_given_to_a_report(self):
        excerpt = self.write("cut.log", "test_a (m.T) ... ok\n")
        report = self.folder / "report.jsonl"
        for descriptor, arguments, status in ((2, ["-", excerpt], 0), (1, ["--tee", LOG, excerpt], 2),
                                              (0, [LOG, "-", excerpt], 2)):
            with self.subTest(descriptor):
                done = testglean(*arguments, "-o", report, stdin=LOG.read_text(),
                                 preexec_fn=lambda: os.close(descriptor))
                self.assertEqual(done.returncode, status)
                self.assertEqual(records(report.read_text())[1][-1]["id"], "m.T.test_a")


class Split(FolderCase):
    def setUp(self):
        super().setUp()
        self.write("ci.log", "".join(f"test_{n} (m.T) ... ok\n" for n in range(3)))

    def split(self, *arguments):
        done = testglean(*arguments, "-o", "r.xml", cwd=self.folder)
        return done.returncode, {path.name: path.read_text().count("<testcase") for path in self.folder.glob("*.xml")}

    def test_the_parts_of_an_earlier_split_are_neither_read_nor_left_behind(self):
        self.assertEqual(self.split(".", "--split", 1), (0, {"r-1.xml": 1, "r-2.xml": 1, "r-3.xml": 1}))
        self.assertEqual(self.split(".", "--split", 2), (0, {"r-1.xml": 2, "r-2.xml": 1}))
        self.assertEqual(self.split("missing.log", "--split", 9), (2, {"r-1.xml": 2, "r-2.xml": 1}))

    def test_a_file_that_only_has_the_name_of_a_part_stays(self):
        self.split("ci.log", "--split", 2)
        (self.folder / "r-1.xml").rename(self.folder / "r-2025.xml")
        testglean("ci.log", "-o", "r-2.xml", cwd=self.folder)
        self.assertEqual(self.split("ci.log", "--split", 9), (0, {"r-1.xml": 3, "r-2.xml": 3, "r-2025.xml": 2}))

    def test_a_part_never_replaces_an_input(self):
        testglean("ci.log", "-o", "r-2.xml", cwd=self.folder)
        for source in ("r-2.xml", "."):
            self.assertEqual(self.split(source, "--split", 1), (2, {"r-2.xml": 3}))
        self.split("ci.log", "--split", 2)
        self.assertEqual(self.split("r-1.xml", "--split", 9), (2, {"r-1.xml": 2, "r-2.xml": 1}))
