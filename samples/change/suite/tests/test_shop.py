import unittest

import shop


class TestCart(unittest.TestCase):
    def test_currencies(self):
        for currency in ("EUR", "GBP"):
            with self.subTest(currency=currency):
                self.assertIsNotNone(shop.symbol(currency))

    def test_discount(self):
        self.assertEqual(shop.discounted(200, 10), 180)

    def test_empty(self):
        """An empty cart costs nothing."""
        self.assertEqual(shop.total([]), 0)

    @unittest.expectedFailure
    def test_rounding(self):
        self.assertEqual(shop.total([0.1, 0.2]), 0.3)

    def test_total(self):
        self.assertEqual(shop.total([3, 3, 4]), 10)


class TestStore(unittest.TestCase):
    def test_dollars(self):
        self.assertEqual(shop.symbol("USD"), "$")

    def test_payment(self):
        self.assertEqual(shop.pay(), "paid")

    def test_search(self):
        self.assertEqual(shop.search("tea"), ["tea", "teapot"])

    def test_unknown_item(self):
        self.assertEqual(shop.search("fax"), [])


if __name__ == "__main__":
    unittest.main()
