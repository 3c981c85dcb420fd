"""The libraries as a program sees them."""
import os
import shlex
import subprocess

from support import BINARY, ROOT, SAMPLES, FolderCase

BUILD = BINARY.parent
PACKAGES = "libxml-2.0 libpcre2-8 libarchive jansson zlib liblzma libzstd"
EXPORTED = """
    tg_diff_write tg_format_find tg_format_supports tg_history_add tg_history_free tg_history_new tg_history_write
    tg_options_free tg_options_new tg_options_on_diagnostic tg_options_on_ending tg_options_problem tg_options_set
    tg_parser_feed tg_parser_finish tg_parser_free tg_parser_new tg_read_path tg_report_free tg_report_merge
    tg_report_new tg_report_run tg_report_run_count tg_report_select tg_report_write tg_report_write_more
    tg_report_write_split tg_run_declared tg_run_duration tg_run_env tg_run_failed tg_run_failure tg_run_name
    tg_run_note tg_run_runner tg_run_source tg_run_state tg_run_test tg_run_test_count tg_run_unnamed tg_test_duration
    tg_test_file_line tg_test_line tg_test_retry tg_test_status tg_test_text tg_triage_add tg_triage_finish
    tg_triage_free tg_triage_new tg_triage_write tg_version tg_diff_verdict tg_report_verdict tg_run_verdict
    tg_read_paths
""".split()


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


class Library(FolderCase):
    def test_only_the_headers_functions_are_exported(self):
        for listing in (["-D", BUILD / "libtestglean.so"], ["-g", BUILD / "libtestglean.a"]):
            lines = output_of("nm", "--defined-only", *listing).splitlines()
            names = [line.split()[2] for line in lines if " " in line]
            self.assertEqual(sorted(name for name in names if not name.startswith("__")), sorted(EXPORTED))

    def test_each_is_in_the_manual(self):
        manual = (ROOT / "man/libtestglean.3").read_text()
        self.assertEqual([name for name in EXPORTED if f".Fn {name}" not in manual], [])

    def test_the_example_works_with_either_library(self):
        needed = output_of(*f"pkg-config --libs {PACKAGES}".split()).split() + ["-lbz2"]
        compiler = shlex.split(f"{os.environ.get('CC', 'cc')} {os.environ.get('CFLAGS', '')}")
        for library in ([BUILD / "libtestglean.a", *needed], [f"-L{BUILD}", "-ltestglean", f"-Wl,-rpath,{BUILD}"]):
            output_of(*compiler, f"-I{ROOT}/include", ROOT / "man/example.c", *library, "-o", self.folder / "example")
            printed = output_of(self.folder / "example", input=(SAMPLES / "unittest-dots-crash.log").read_text())
            self.assertEqual(printed, "test_loans.test_stocktaking\n(this run is not verified)\n")
