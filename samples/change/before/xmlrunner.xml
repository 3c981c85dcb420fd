<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
	<testsuite name="tests.test_shop.TestCart-20261225202655" tests="6" file="tests/test_shop.py" time="0.005" timestamp="2026-12-25T20:26:55" failures="3" errors="0" skipped="1">
		<testcase classname="tests.test_shop.TestCart" name="test_empty" time="0.000" timestamp="2026-12-25T20:26:55" file="tests/test_shop.py" line="15">
			<!--An empty cart costs nothing.-->
		</testcase>
		<testcase classname="tests.test_shop.TestCart" name="test_total" time="0.000" timestamp="2026-12-25T20:26:55" file="tests/test_shop.py" line="23"/>
		<testcase classname="tests.test_shop.TestCart" name="test_currencies (currency='EUR')" time="0.000" timestamp="0001-01-01T00:00:00" file="tests/test_shop.py" line="7">
			<failure type="AssertionError" message="unexpectedly None"><![CDATA[Traceback (most recent call last):
  File "/src/shop/tests/test_shop.py", line 10, in test_currencies
    self.assertIsNotNone(shop.symbol(currency))
AssertionError: unexpectedly None
]]></failure>
		</testcase>
		<testcase classname="tests.test_shop.TestCart" name="test_currencies (currency='GBP')" time="0.004" timestamp="2026-12-25T20:26:55" file="tests/test_shop.py" line="7">
			<failure type="AssertionError" message="unexpectedly None"><![CDATA[Traceback (most recent call last):
  File "/src/shop/tests/test_shop.py", line 10, in test_currencies
    self.assertIsNotNone(shop.symbol(currency))
AssertionError: unexpectedly None
]]></failure>
		</testcase>
		<testcase classname="tests.test_shop.TestCart" name="test_discount" time="0.000" timestamp="2026-12-25T20:26:55" file="tests/test_shop.py" line="12">
			<failure type="AssertionError" message="190 != 180"><![CDATA[Traceback (most recent call last):
  File "/src/shop/tests/test_shop.py", line 13, in test_discount
    self.assertEqual(shop.discounted(200, 10), 180)
AssertionError: 190 != 180
]]></failure>
		</testcase>
		<testcase classname="tests.test_shop.TestCart" name="test_rounding" time="0.000" timestamp="2026-12-25T20:26:55" file="tests/test_shop.py" line="19">
			<skipped type="XFAIL" message="expected failure: (&lt;class 'AssertionError'&gt;, AssertionError('0.30000000000000004 != 0.3'), &lt;traceback object at 0x7f1d74b2e640&gt;)"/>
		</testcase>
	</testsuite>
	<testsuite name="tests.test_shop.TestStore-20261225202655" tests="4" file="tests/test_shop.py" time="0.101" timestamp="2026-12-25T20:26:55" failures="0" errors="0" skipped="0">
		<testcase classname="tests.test_shop.TestStore" name="test_dollars" time="0.000" timestamp="2026-12-25T20:26:55" file="tests/test_shop.py" line="28"/>
		<testcase classname="tests.test_shop.TestStore" name="test_payment" time="0.000" timestamp="2026-12-25T20:26:55" file="tests/test_shop.py" line="31"/>
		<testcase classname="tests.test_shop.TestStore" name="test_search" time="0.050" timestamp="2026-12-25T20:26:55" file="tests/test_shop.py" line="34"/>
		<testcase classname="tests.test_shop.TestStore" name="test_unknown_item" time="0.051" timestamp="2026-12-25T20:26:55" file="tests/test_shop.py" line="37"/>
	</testsuite>
</testsuites>
