import os
import signal
import time
import unittest
import warnings

import library


class Fees(unittest.TestCase):
    def test_first_day(self):
        self.assertEqual(library.late_fee(1), 0.1)

    def test_cap(self):
        """The fee stops growing ... eventually."""
        print("asking the till ... ok")
        self.assertEqual(library.late_fee(90), 9.0)

    def test_weeks(self):
        for weeks in (1, 8, 9):
            with self.subTest(weeks=weeks):
                self.assertAlmostEqual(library.late_fee(7 * weeks), 0.7 * weeks)

    @unittest.expectedFailure
    def test_holidays_are_free(self):
        self.assertEqual(library.late_fee(1), 0)


class Shelves(unittest.TestCase):
    def test_english(self):
        warnings.warn("shelf codes change next year")
        self.assertEqual(library.shelf_of("978-0-14"), "A1")

    def test_french(self):
        self.assertEqual(library.shelf_of("978-2-07"), "C3")

    @unittest.skip("needs the barcode scanner")
    def test_scanning(self):
        self.fail()

    def test_stocktaking(self):
        if os.environ.get("FATE") == "crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        time.sleep(60 if os.environ.get("FATE") == "hang" else 0.1)


class Warehouse(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise ConnectionError("the warehouse does not answer")

    def test_orders(self):
        self.fail()
