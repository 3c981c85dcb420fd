"""Each log in test/cases gives the result beside it."""
import re
import sys
import unittest

from support import ROOT, SAMPLES, testglean

sys.path.insert(0, str(ROOT / "test/cases"))
import cases  # noqa: E402


class Cases(unittest.TestCase):
    maxDiff = None

    def test_each_log_gives_its_expected_result(self):
        self.assertGreater(len(cases.LOGS), 100)
        for log in cases.LOGS:
            with self.subTest(str(log.relative_to(ROOT))):
                self.assertEqual(cases.result_of(log), log.with_suffix(".expected").read_text())

    def test_no_expected_result_has_lost_its_log(self):
        self.assertEqual(sorted(path.with_suffix(".log") for path in cases.HERE.glob("*/*.expected")), cases.LOGS)

    def test_each_shape_is_found_in_a_case_or_a_sample(self):
        source = "".join(path.read_text() for path in (ROOT / "src/runners").rglob("*.c"))
        shapes = set(re.findall(r'\{"([\w.-]+)",\s+(?:\.sign = )?SIGN_', source))
        self.assertGreater(len(shapes), 100)
        shown = testglean("-q", "--explain", *cases.LOGS, *SAMPLES.glob("*.log")).stdout
        self.assertEqual(sorted(shapes - set(re.findall(r"^ *\d+ .{15} (\S+) +\|", shown, re.M))), [])
