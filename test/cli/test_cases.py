"""Each log in test/cases gives the result beside it."""
import sys
import unittest

from support import ROOT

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
