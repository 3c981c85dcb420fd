"""--jobs changes no byte of what is written."""
import gzip
import os
import threading

from support import SAMPLES, FolderCase, testglean
from test_inputs import LOG, tarred, zipped

SOURCES = {path.name: path.read_bytes() for path in sorted(SAMPLES.glob("*.*"))}
SOURCES |= {
    "empty": b"",
    "cp1252.log": LOG.replace(b"test_", b"test_\xe9"),
    "long line.log": b"x" * 1_100_000 + b"\n" + LOG,
    "packed.gz": gzip.compress(LOG),
    "cut.gz": gzip.compress(LOG)[:-9],
    "twice.gz": gzip.compress(gzip.compress(LOG)),
    "many.jsonl": SOURCES["pytest.jsonl"] + SOURCES["nose.jsonl"] + SOURCES["django.jsonl"],
    "bad.xml": SOURCES["pytest.xml"][:-50],
    "job/1_Test.txt": LOG, "0_job.txt": LOG, "job/2_Test.txt": LOG, "other/1_Test.txt": LOG,
    "inner.zip": zipped({"a": LOG, "b": LOG}),
}


class Jobs(FolderCase):
    def setUp(self):
        super().setUp()
        for name, content in SOURCES.items():
            self.write(f"logs/{name}", content)
        self.write("logs.zip", zipped(SOURCES))
        self.write("logs.tgz", gzip.compress(tarred(SOURCES))[:-3000])

    def assert_alike(self, *arguments):
        def outcome(jobs):
            done = testglean("-j", jobs, *arguments, cwd=self.folder, stdin=LOG)
            return done.returncode, done.stdout, done.stderr

        alone = outcome(1)
        self.assertGreater(len(alone[1]), 1000)
        for jobs in (2, 7):
            self.assertTrue(outcome(jobs) == alone, f"-j {jobs} {arguments}")

    def test_folders_archives_and_arguments(self):
        for arguments in (["-f", "jsonl"], ["--check"], ["--by", "log", "-f", "csv"], ["--explain"], ["history"]):
            self.assert_alike(*arguments, "logs", "absent", "logs.zip", "-", "logs.tgz", "logs/nose.log")

    def test_a_limit_is_met_at_the_same_member(self):
        for limit in ("5K", "40K", "100K"):
            self.assert_alike("--max-input", limit, "-f", "jsonl", "logs.zip", "logs", "logs.tgz")

    def test_the_copy_is_whole(self):
        done = testglean("-j", 4, "--tee", "-o", "out.xml", "logs/nose.log", "logs/long line.log", cwd=self.folder)
        self.assertTrue(done.stdout.encode() == SOURCES["nose.log"] + SOURCES["long line.log"])

    def test_its_own_output_is_still_passed_over(self):
        reports = set()
        for jobs in (1, 4, 4):
            testglean("-j", jobs, "-o", "logs/z.jsonl", "logs", cwd=self.folder)
            reports.add((self.folder / "logs/z.jsonl").read_bytes())
        self.assertEqual(len(reports), 1)

    def test_a_named_pipe_is_opened_only_in_its_turn(self):
        pipe = self.folder / "pipe"
        os.mkfifo(pipe)
        threading.Thread(target=pipe.write_bytes, args=[LOG], daemon=True).start()
        done = testglean("-j", 4, "--by", "log", "-f", "csv", "--columns", "source,runs", "logs", "pipe", "logs/empty",
                         cwd=self.folder)
        self.assertIn("\npipe,1\n", done.stdout)
