<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
	<testsuite name="tests.test_shop.TestCart-20261225202707" tests="6" file="tests/test_shop.py" time="0.003" timestamp="2026-12-25T20:27:07" failures="3" errors="0" skipped="1">
		<testcase classname="tests.test_shop.TestCart" name="test_discount" time="0.000" timestamp="2026-12-25T20:27:07" file="tests/test_shop.py" line="12"/>
		<testcase classname="tests.test_shop.TestCart" name="test_empty" time="0.000" timestamp="2026-12-25T20:27:07" file="tests/test_shop.py" line="15">
			<!--An empty cart costs nothing.-->
		</testcase>
		<testcase classname="tests.test_shop.TestCart" name="test_currencies (currency='EUR')" time="0.000" timestamp="0001-01-01T00:00:00" file="tests/test_shop.py" line="7">
			<failure type="AssertionError" message="unexpectedly None"><![CDATA[Traceback (most recent call last):
  File "/src/shop/tests/test_shop.py", line 10, in test_currencies
    self.assertIsNotNone(shop.symbol(currency))
AssertionError: unexpectedly None
]]></failure>
		</testcase>
		<testcase classname="tests.test_shop.TestCart" name="test_currencies (currency='GBP')" time="0.002" timestamp="2026-12-25T20:27:07" file="tests/test_shop.py" line="7">
			<failure type="AssertionError" message="unexpectedly None"><![CDATA[Traceback (most recent call last):
  File "/src/shop/tests/test_shop.py", line 10, in test_currencies
    self.assertIsNotNone(shop.symbol(currency))
AssertionError: unexpectedly None
]]></failure>
		</testcase>
		<testcase classname="tests.test_shop.TestCart" name="test_total" time="0.000" timestamp="2026-12-25T20:27:07" file="tests/test_shop.py" line="23">
			<failure type="AssertionError" message="7 != 10"><![CDATA[Traceback (most recent call last):
  File "/src/shop/tests/test_shop.py", line 24, in test_total
    self.assertEqual(shop.total([3, 3, 4]), 10)
AssertionError: 7 != 10
]]></failure>
		</testcase>
		<testcase classname="tests.test_shop.TestCart" name="test_rounding" time="0.000" timestamp="2026-12-25T20:27:07" file="tests/test_shop.py" line="19">
			<skipped type="XFAIL" message="expected failure: (&lt;class 'AssertionError'&gt;, AssertionError('0.30000000000000004 != 0.3'), &lt;traceback object at 0x7fed543fe840&gt;)"/>
		</testcase>
	</testsuite>
	<testsuite name="tests.test_shop.TestStore-20261225202707" tests="4" file="tests/test_shop.py" time="1.501" timestamp="2026-12-25T20:27:08" failures="0" errors="0" skipped="1">
		<testcase classname="tests.test_shop.TestStore" name="test_payment" time="0.000" timestamp="2026-12-25T20:27:07" file="tests/test_shop.py" line="32"/>
		<testcase classname="tests.test_shop.TestStore" name="test_search" time="1.500" timestamp="2026-12-25T20:27:08" file="tests/test_shop.py" line="35"/>
		<testcase classname="tests.test_shop.TestStore" name="test_voucher" time="0.000" timestamp="2026-12-25T20:27:08" file="tests/test_shop.py" line="38"/>
		<testcase classname="tests.test_shop.TestStore" name="test_dollars" time="0.000" timestamp="2026-12-25T20:27:07" file="tests/test_shop.py" line="28">
			<skipped type="skip" message="prices are moving to the database"/>
		</testcase>
	</testsuite>
</testsuites>
