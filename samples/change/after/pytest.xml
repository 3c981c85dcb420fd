<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="2" skipped="2" tests="9" time="1.537" timestamp="2026-12-25T20:27:05.797008" hostname="ci"><testcase classname="tests.test_shop.TestCart" name="test_currencies" time="0.001"><failure message="AssertionError: unexpectedly None">self = &lt;tests.test_shop.TestCart testMethod=test_currencies&gt;

    def test_currencies(self):
        for currency in ("EUR", "GBP"):
            with self.subTest(currency=currency):
&gt;               self.assertIsNotNone(shop.symbol(currency))
E               AssertionError: unexpectedly None

tests/test_shop.py:10: AssertionError</failure></testcase><testcase classname="tests.test_shop.TestCart" name="test_discount" time="0.000" /><testcase classname="tests.test_shop.TestCart" name="test_empty" time="0.000" /><testcase classname="tests.test_shop.TestCart" name="test_rounding" time="0.001"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="tests.test_shop.TestCart" name="test_total" time="0.001"><failure message="AssertionError: 7 != 10">self = &lt;tests.test_shop.TestCart testMethod=test_total&gt;

    def test_total(self):
&gt;       self.assertEqual(shop.total([3, 3, 4]), 10)
E       AssertionError: 7 != 10

tests/test_shop.py:24: AssertionError</failure></testcase><testcase classname="tests.test_shop.TestStore" name="test_dollars" time="0.001"><skipped type="pytest.skip" message="prices are moving to the database">/src/shop/tests/test_shop.py:28: prices are moving to the database</skipped></testcase><testcase classname="tests.test_shop.TestStore" name="test_payment" time="0.000" /><testcase classname="tests.test_shop.TestStore" name="test_search" time="1.501" /><testcase classname="tests.test_shop.TestStore" name="test_voucher" time="0.000" /></testsuite></testsuites>