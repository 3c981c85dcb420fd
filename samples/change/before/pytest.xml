<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="2" skipped="1" tests="9" time="0.152" timestamp="2026-12-25T20:26:55.536835" hostname="ci"><testcase classname="tests.test_shop.TestCart" name="test_currencies" time="0.001"><failure message="AssertionError: unexpectedly None">self = &lt;tests.test_shop.TestCart testMethod=test_currencies&gt;

    def test_currencies(self):
        for currency in ("EUR", "GBP"):
            with self.subTest(currency=currency):
&gt;               self.assertIsNotNone(shop.symbol(currency))
E               AssertionError: unexpectedly None

tests/test_shop.py:10: AssertionError</failure></testcase><testcase classname="tests.test_shop.TestCart" name="test_discount" time="0.001"><failure message="AssertionError: 190 != 180">self = &lt;tests.test_shop.TestCart testMethod=test_discount&gt;

    def test_discount(self):
&gt;       self.assertEqual(shop.discounted(200, 10), 180)
E       AssertionError: 190 != 180

tests/test_shop.py:13: AssertionError</failure></testcase><testcase classname="tests.test_shop.TestCart" name="test_empty" time="0.000" /><testcase classname="tests.test_shop.TestCart" name="test_rounding" time="0.001"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="tests.test_shop.TestCart" name="test_total" time="0.001" /><testcase classname="tests.test_shop.TestStore" name="test_dollars" time="0.000" /><testcase classname="tests.test_shop.TestStore" name="test_payment" time="0.000" /><testcase classname="tests.test_shop.TestStore" name="test_search" time="0.051" /><testcase classname="tests.test_shop.TestStore" name="test_unknown_item" time="0.051" /></testsuite></testsuites>