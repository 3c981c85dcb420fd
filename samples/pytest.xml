<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pytest tests" tests="19" failures="4" errors="2" time="0.190">
 <testsuite name="pytest" tests="19" failures="4" errors="2" skipped="4" time="0.190">
  <properties>
   <property name="state" value="verified"/>
   <property name="unnamed" value="0"/>
   <property name="runner" value="pytest"/>
   <property name="declared_failure" value="true"/>
  </properties>
  <testcase classname="tests.check_search" name="test_query[Emma]" time="0.000"/>
  <testcase classname="tests.check_search" name="test_query[a - b]" time="0.000">
   <failure type="AssertionError" message="assert ' ' not in 'a - b'">query = 'a - b'

    @pytest.mark.parametrize(&quot;query&quot;, [&quot;Emma&quot;, &quot;a - b&quot;, &quot;x::y&quot;, &quot;[sic]&quot;, &quot;PASSED&quot;])
    def test_query(query):
        print(&quot;searching for&quot;, query)
&gt;       assert &quot; &quot; not in query
E       AssertionError: assert ' ' not in 'a - b'
E         ' ' is contained here:
E           a - b
E         ?  +

tests/check_search.py:18: AssertionError</failure>
   <system-out>----------------------------- Captured stdout call -----------------------------
searching for a - b</system-out>
  </testcase>
  <testcase classname="tests.check_search" name="test_query[x::y]" time="0.000"/>
  <testcase classname="tests.check_search" name="test_query[[sic]]" time="0.000"/>
  <testcase classname="tests.check_search" name="test_query[PASSED]" time="0.000"/>
  <testcase classname="tests.check_search" name="test_catalogue" time="0.000">
   <error type="OSError" message="the catalogue is still locked">    @pytest.fixture
    def catalogue():
        yield [&quot;Emma&quot;, &quot;Ulysses&quot;]
&gt;       raise OSError(&quot;the catalogue is still locked&quot;)
E       OSError: the catalogue is still locked

tests/check_search.py:12: OSError</error>
  </testcase>
  <testcase classname="tests.check_search" name="test_remote_index" time="0.000">
   <flakyFailure type="Failure" message="failed">
    <stackTrace>failed</stackTrace>
   </flakyFailure>
  </testcase>
  <testcase classname="tests.check_search" name="test_accents" time="0.000">
   <skipped type="pytest.xfail" message="accents are dropped">accents are dropped</skipped>
  </testcase>
  <testcase classname="tests.check_search" name="test_full_text" time="0.000">
   <skipped type="pytest.skip" message="the full-text index takes an hour to build, and is only made for releases">the full-text index takes an hour to build, and is only made for releases</skipped>
  </testcase>
  <testcase classname="tests.test_loans.Fees" name="test_cap" time="0.000">
   <failure type="AssertionError" message="5.0 != 9.0">self = &lt;tests.test_loans.Fees testMethod=test_cap&gt;

    def test_cap(self):
        &quot;&quot;&quot;The fee stops growing ... eventually.&quot;&quot;&quot;
        print(&quot;asking the till ... ok&quot;)
&gt;       self.assertEqual(library.late_fee(90), 9.0)
E       AssertionError: 5.0 != 9.0

tests/test_loans.py:17: AssertionError</failure>
   <system-out>----------------------------- Captured stdout call -----------------------------
asking the till ... ok</system-out>
  </testcase>
  <testcase classname="tests.test_loans.Fees" name="test_first_day" time="0.000"/>
  <testcase classname="tests.test_loans.Fees" name="test_holidays_are_free" time="0.000">
   <skipped type="pytest.xfail" message="expected failure">expected failure</skipped>
  </testcase>
  <testcase classname="tests.test_loans.Fees" name="test_weeks" time="0.000">
   <failure type="AssertionError" message="5.0 != 5.6 within 7 places (0.5999999999999996 difference)">self = &lt;tests.test_loans.Fees testMethod=test_weeks&gt;

    def test_weeks(self):
        for weeks in (1, 8, 9):
            with self.subTest(weeks=weeks):
&gt;               self.assertAlmostEqual(library.late_fee(7 * weeks), 0.7 * weeks)
E               AssertionError: 5.0 != 5.6 within 7 places (0.5999999999999996 difference)

tests/test_loans.py:22: AssertionError</failure>
  </testcase>
  <testcase classname="tests.test_loans.Shelves" name="test_english" time="0.000"/>
  <testcase classname="tests.test_loans.Shelves" name="test_french" time="0.000">
   <failure type="KeyError" message="'978-2'">self = &lt;tests.test_loans.Shelves testMethod=test_french&gt;

    def test_french(self):
&gt;       self.assertEqual(library.shelf_of(&quot;978-2-07&quot;), &quot;C3&quot;)

tests/test_loans.py:35: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

isbn = '978-2-07'

    def shelf_of(isbn: str) -&gt; str:
&gt;       return {&quot;978-0&quot;: &quot;A1&quot;, &quot;978-3&quot;: &quot;B2&quot;}[isbn[:5]]
E       KeyError: '978-2'

library.py:14: KeyError</failure>
  </testcase>
  <testcase classname="tests.test_loans.Shelves" name="test_scanning" time="0.000">
   <skipped type="pytest.skip" message="needs the barcode scanner">needs the barcode scanner</skipped>
  </testcase>
  <testcase classname="tests.test_loans.Shelves" name="test_stocktaking" time="0.100"/>
  <testcase classname="tests.test_loans.Warehouse" name="test_orders" time="0.000">
   <error type="ConnectionError" message="the warehouse does not answer">cls = &lt;class 'tests.test_loans.Warehouse'&gt;

    @classmethod
    def setUpClass(cls):
&gt;       raise ConnectionError(&quot;the warehouse does not answer&quot;)
E       ConnectionError: the warehouse does not answer

tests/test_loans.py:50: ConnectionError</error>
  </testcase>
  <testcase classname="library" name="library.late_fee" time="0.000"/>
 </testsuite>
</testsuites>
