#include "glean.h"

#define RAN(count, result) "\n" RULE_2 "Ran " #count " tests in 1.000s\n\n" result "\n"
#define TRACEBACK "Traceback (most recent call last):\n  File \"/src/m.py\", line 4, in test_a\n    check()\n"
#define BLOCK(heading, last_line) RULE_1 heading "\n" RULE_2 TRACEBACK last_line "\n"

START_TEST(reads_both_layouts_and_any_name)
{
    ck_assert_str_eq(glean("test_a (m.T) ... ok\ntest_b (m.T.test_b)\nWaits ... twice ... skipped 'it\\'s\\nlate'\n"
                           "test_c (1.5) x (m.T.test_c (1.5) x) ... expected failure\n"
                           "f (m)\nDoctest: m.f ... ok\n/src/guide.txt\nDoctest: guide.txt ... ok\n" RAN(
                               5, "OK (skipped=1, expected failures=1)")),
                     "verified m.T.test_a=passed m.T.test_b=skipped m.T.test_c (1.5) x=xfailed m.f=passed "
                     "/src/guide.txt=passed");
    ck_assert_str_eq(gleaned_test(0, 1)->extra->message, "it's late");
    ck_assert_str_eq(gleaned_test(0, 2)->classname, "m.T");
}
END_TEST

START_TEST(explains_a_failure_by_the_last_of_its_chain)
{
    glean("test_a (m.T) ... said\nERROR\n\n" BLOCK(
        "ERROR: test_a (m.T)",
        "KeyError: 'k'") "\nDuring handling of the above exception, another exception occurred:\n\n" TRACEBACK
                         "  File \"/usr/lib/python3/site-packages/x.py\", line 9, in check\nm.Refused: no\nTraceback "
                         "(most recent call last):\nOSError: quoted\n" RAN(1, "FAILED (errors=1)"));
    const struct tg_test *test = gleaned_test(0, 0);
    ck_assert_str_eq(test->extra->exception, "m.Refused");
    ck_assert_str_eq(test->extra->message, "no");
    ck_assert_str_eq(test->file, "/src/m.py");
    ck_assert_uint_eq(test->extra->file_line, 4);
    ck_assert_str_eq(test->extra->output, "said");
}
END_TEST

START_TEST(reports_counts_that_do_not_agree)
{
    ck_assert_str_eq(glean("test_a (m.T) ... ok\n" RAN(2, "OK")), "mismatch m.T.test_a=passed");
    ck_assert_str_eq(gleaned_run(0)->note, "line 4 declares 2 tests (found 1)");
    ck_assert_str_eq(glean("test_a (m.T) ... ok\ntest_b (m.T) ... ok\n" RAN(1, "OK")),
                     "mismatch m.T.test_a=passed m.T.test_b=passed");
    ck_assert_str_eq(glean("test_a (m.T) ... FAIL\n" RAN(1, "OK")), "mismatch m.T.test_a=failed");
    ck_assert_str_eq(glean("test_a (m.T) ... FAIL\n\n" BLOCK("FAIL: test_a (m.T)", "AssertionError") RAN(1, "OK")),
                     "mismatch m.T.test_a=failed");
    ck_assert_str_eq(glean("...\n" RAN(3, "FAILED (errors=1)")), "mismatch+3");
}
END_TEST

START_TEST(counts_as_each_version_does)
{
    ck_assert_str_eq(glean("test_a (m.T) ... ok\nskipped 'no server'\ntest_b (m.U) ... ok\n" RAN(2, "OK (skipped=1)")),
                     "verified+1 m.T.test_a=passed m.U.test_b=passed");
    ck_assert_str_eq(glean("test_a (m.T.test_a) ... skipped 'later'\n" RAN(0, "NO TESTS RAN (skipped=1)")),
                     "verified m.T.test_a=skipped");
    ck_assert_str_eq(glean("test_a (m.T) ... test_b (m.T) ... ok\n\n" BLOCK("ERROR: test_a (m.T) (i=1)", "OSError: 1")
                               BLOCK("FAIL: test_a (m.T) (i=2)", "AssertionError: 2")
                                   RAN(2, "FAILED (failures=1, errors=1)")),
                     "verified m.T.test_a=failed m.T.test_b=passed");
    ck_assert_str_eq(gleaned_test(0, 0)->extra->message, "2");
    ck_assert_ptr_nonnull(strstr(gleaned_test(0, 0)->extra->details, "OSError: 1"));
}
END_TEST

START_TEST(gives_each_execution_of_one_test_its_own_traceback)
{
    ck_assert_str_eq(glean("test_a (m.T.test_a) ... FAIL\ntest_a (m.T.test_a) ... FAIL\n\n" BLOCK(
                         "FAIL: test_a (m.T.test_a)", "AssertionError: 1")
                               BLOCK("FAIL: test_a (m.T.test_a)", "AssertionError: 2") RAN(2, "FAILED (failures=2)")),
                     "verified m.T.test_a=failed m.T.test_a=failed");
    ck_assert_str_eq(gleaned_test(0, 1)->extra->message, "2");
}
END_TEST

START_TEST(takes_output_for_output)
{
    ck_assert_str_eq(glean("checking gcc ... ok\ntest_a (m.T) ... connecting ... ok\nskipped 'a ... ok'\n"
                           "loadingtest_b (m.T) ... " RULE_2
                           "no line breakok\nmigrating ... ok\n" RAN(2, "OK (skipped=1)")),
                     "verified m.T.test_a=skipped m.T.test_b=passed");
    ck_assert_str_eq(glean("test_a (m.T) ... test_fake (n.U) ... ok\nok\ntest_b (m.T) ... ok\n" RAN(2, "OK")),
                     "verified m.T.test_a=passed m.T.test_b=passed");
    ck_assert_str_eq(glean("checking gcc ... ok\n.\n" RAN(1, "OK")), "verified+1");
    ck_assert_str_eq(glean("[==========] Running 1 test\n[ RUN      ] S.test_a\n[       OK ] S.test_a (0 ms)\n"), "");
}
END_TEST

START_TEST(steps_over_a_run_that_a_test_prints)
{
    ck_assert_str_eq(
        glean("test_a (m.T) ... test_in (n.U) ... ok\n" RAN(1, "OK") "ok\ntest_b (m.T) ... .\n" RAN(
            1, "OK") "=== test session starts ===\nin.py::test_in PASSED\n=== 1 passed in 0.1s ===\nok\n" RAN(2, "OK")),
        "verified m.T.test_a=passed m.T.test_b=passed");
#define INNER                                                                                                          \
    "\nStdout:\ntest_in (n.U) ... FAIL\n\n" BLOCK("FAIL: test_in (n.U)", "AssertionError: in")                         \
        RAN(1, "FAILED (failures=1)")
#define REPORT "\n" BLOCK("FAIL: test_a (m.T)", "AssertionError: out") INNER RAN(1, "FAILED (failures=1)")
    const char *const buffered[] = {"test_a (m.T) ... FAIL\n" INNER REPORT, "F" INNER REPORT, "F" REPORT INNER};
    for (size_t i = 0; i < sizeof buffered / sizeof *buffered; i++) {
        ck_assert_str_eq(glean(buffered[i]), "verified m.T.test_a=failed");
        ck_assert_ptr_nonnull(strstr(gleaned_test(0, 0)->extra->output, "AssertionError: in"));
    }
}
END_TEST

START_TEST(keeps_the_runs_that_follow_a_dead_one)
{
    ck_assert_str_eq(glean("test_a (m.T) ... ok\ntest_b (m.T) ... Killed\ntest_a (m.T) ... ok\n" RAN(1, "OK")),
                     "incomplete m.T.test_a=passed m.T.test_b=error; verified m.T.test_a=passed");
    ck_assert_str_eq(
        glean("test_b (m.T) ... \n$ again\ntest_a (m.T) ... ok\n" RAN(1, "OK") "..\n" RAN(
            2, "OK") "=== test session starts ===\na.py::test_c PASSED\n=== 1 passed in 0.1s ===\n"),
        "incomplete m.T.test_b=error; verified m.T.test_a=passed; verified+2; verified a.py::test_c=passed");
}
END_TEST

START_TEST(blames_the_test_in_flight)
{
    ck_assert_str_eq(
        glean("test_b (m.T) ... \nweb | test_a (m.T) ... ok\nweb | " RULE_2 "web | Ran 1 test in 1s\nweb | OK\n"),
        "incomplete m.T.test_b=error; verified m.T.test_a=passed");
    ck_assert_str_eq(glean("test_a (m.T) ... connecting ... ok\n"), "incomplete m.T.test_a=error");
    ck_assert_str_eq(glean("test_a (m.T) ... ok\nSegmentation fault (core dumped)\n"), "incomplete m.T.test_a=passed");
    ck_assert_str_eq(glean("..Traceback (most recent call last):\n  File \"/lib/unittest/case.py\", line 1, in run\n"
                           "  File \"/src/m.py\", line 7, in test_a\n    sleep(9)\nKeyboardInterrupt\n"),
                     "incomplete m.test_a=error");
    ck_assert_str_eq(gleaned_test(0, 0)->extra->exception, "KeyboardInterrupt");
    ck_assert_uint_eq(gleaned_test(0, 0)->extra->file_line, 7);
}
END_TEST

START_TEST(reads_pytorch)
{
    ck_assert_str_eq(
        glean("PRINTING LOG FILE of nn/test_conv (log)\n  test_a (__main__.T) ... FAIL (0.5s)\n"
              "    test_a failed - num_retries_left: 3\n" TRACEBACK "AssertionError: flake\n"
              "  test_a (__main__.T) ... ok (0.25s)\n  test_b (__main__.T) ... skip: two\nlines (0.001s)\n" RAN(
                  3, "OK (skipped=1, expected failures=1)")),
        "verified __main__.T.test_a=passed*1 __main__.T.test_b=skipped");
    ck_assert_str_eq(gleaned_test(0, 0)->classname, "nn.test_conv.T");
    ck_assert_str_eq(gleaned_test(0, 0)->extra->retry->extra->message, "flake");
    ck_assert_double_eq(gleaned_test(0, 1)->duration, 0.001);
    /* In report-only mode the first failure stays, and the pass is counted as an unexpected success. */
    ck_assert_str_eq(glean("test_a (m.T) ... FAIL\n    test_a failed - num_retries_left: 3\ntest_a (m.T) ... ok\n"
                           "    test_a succeeded - num_retries_left: 2\nunexpected success\n\n" BLOCK(
                               "FAIL: test_a (m.T)", "AssertionError")
                               RAN(2, "FAILED (failures=1, unexpected successes=1)")),
                     "verified m.T.test_a=passed*1");
    ck_assert(gleaned_run(0)->declared_failure);
}
END_TEST

START_TEST(reads_regrtest)
{
#define MODULE "0:00:00 load avg: 0.50 [1/2] test_m\n"
    ck_assert_str_eq(glean(MODULE "test_a (m.T) ... ok\n" RAN(1, "OK") "test test_n crashed\nResult: FAILURE\n"),
                     "verified m.T.test_a=passed; unverified");
    ck_assert(tg_run_failed(gleaned_run(1)));
    ck_assert_str_eq(glean(MODULE "0:00:01 Re-running test_n in verbose mode\ntest_a (n.T) ... FAIL\n" RAN(
                         1, "FAILED (failures=1)") "Result: FAILURE\n"),
                     "verified n.T.test_a=failed");
    ck_assert_str_eq(gleaned_run(0)->name, "test_n");
}
END_TEST

START_TEST(reads_nose_functions)
{
    ck_assert_str_eq(glean("m.test_a(1, 'x.y') ... ok\nA docstring. ... SKIP: later\nm.test_b:1\n1 ... ok\n"
                           "m.transplant_class.<locals>.C (test_c) ... ok\n" RAN(4, "OK (SKIP=1)")),
                     "verified m.test_a(1, 'x.y')=passed A docstring.=skipped m.test_b:1=passed m.test_c=passed");
}
END_TEST

#define AT(seconds) "2025-03-04T10:00:" #seconds "Z "

START_TEST(times_tests_by_stamps_only_if_they_agree)
{
    glean(AT(00.0) "$ test\n" AT(07.0) "test_a (m.T) ... ok\n" AT(10.5) "test_b (m.T) ... ok\n" AT(10.5)
              RULE_2 AT(10.5) "Ran 2 tests in 5.500s\n" AT(10.5) "OK\n");
    ck_assert_double_eq(gleaned_test(0, 0)->duration, 2);
    ck_assert_double_eq(gleaned_test(0, 1)->duration, 3.5);
    ck_assert_int_eq(gleaned_test(0, 1)->duration_source, DURATION_CLOCK);
    glean(AT(00.0) "$ test\n" AT(10.4) "test_a (m.T) ... ok\n" AT(10.5) "test_b (m.T) ... ok\n" AT(10.5)
              RULE_2 AT(10.5) "Ran 2 tests in 5.500s\n" AT(10.5) "OK\n");
    ck_assert_int_eq(gleaned_test(0, 1)->duration_source, DURATION_NONE);
    /* BuildKit stamps a line when it begins. */
    glean("#9 1.0 test_a (m.T) ... ok\n#9 3.0 test_b (m.T) ... ok\n#9 6.5 " RULE_2
          "#9 6.5 Ran 2 tests in 5.500s\n#9 6.5 OK\n");
    ck_assert_double_eq(gleaned_test(0, 0)->duration, 2);
    ck_assert_double_eq(gleaned_test(0, 1)->duration, 3.5);
}
END_TEST

START_TEST(reads_a_failing_fixture_of_absltest)
{
    ck_assert_str_eq(glean("[ RUN      ] A.test_a\n[       OK ] A.test_a\n[  FAILED  ] setUpClass (__main__.B)\n" RULE_1
                           "ERROR: setUpClass (__main__.B)\n" RULE_2 "OSError: down\n\n" RULE_2
                           "Ran 1 test in 0.001s\n\nFAILED (errors=1)\n"),
                     "verified __main__.A.test_a=passed __main__.B.setUpClass=error");
}
END_TEST

#define A "test_a (m.T.test_a)"

START_TEST(keeps_one_record_when_output_parts_two_verdicts)
{
    ck_assert_str_eq(glean(A " ... FAIL\nclosing ... ok\n" A " ... ERROR\ntest_b (m.T.test_b) ... skipped 'no'\n" RAN(
                         2, "FAILED (failures=1, errors=1, skipped=1)")),
                     "verified m.T.test_a=failed m.T.test_b=skipped");
    ck_assert_str_eq(glean(A " ... \n  " A " (n=1) ... skipped 'no'\nconnecting ... ok\n  " A
                             " (n=2) ... skipped 'no'\n" RAN(1, "OK (skipped=2)")),
                     "verified m.T.test_a=skipped");
}
END_TEST

START_TEST(reads_subtests_under_a_docstring)
{
    ck_assert_str_eq(glean(A "\nAdds. ... \n  " A " [a ... b]\nAdds. ... skipped 'no'\n  " A
                             " (n=2)\nAdds. ... skipped 'no'\n" A
                             "\nAdds. ... FAIL\n" RAN(1, "FAILED (failures=1, skipped=2)")),
                     "verified m.T.test_a=failed");
}
END_TEST

START_TEST(keeps_a_fixtures_error_after_its_skip)
{
    ck_assert_str_eq(glean("setUpClass (m.T) ... skipped 'no'\nsetUpClass (m.T) ... ERROR\n"),
                     "unverified m.T.setUpClass=error");
}
END_TEST

START_TEST(takes_no_neighbour_for_output_when_a_skip_is_uncounted)
{
    ck_assert_str_eq(glean(A " ... no line breakok\ntest_b (m.T.test_b) ... expected failure\nskipped 'no'\n"
                             "test_c (m.T.test_c) ... skipped 'no'\n" RAN(2, "OK (skipped=2, expected failures=1)")),
                     "verified+1 m.T.test_a=passed m.T.test_b=xfailed m.T.test_c=skipped");
}
END_TEST

START_TEST(names_a_doctest_by_its_second_line_alone)
{
    ck_assert_str_eq(glean(A " ... ok\nno line breakadd (m)\nDoctest: m.add ... ok\n" RAN(2, "OK")),
                     "verified m.T.test_a=passed m.add=passed");
}
END_TEST

START_TEST(takes_no_passing_line_for_the_test_that_failed)
{
    ck_assert_str_eq(
        glean("connecting ... ok\n" RULE_1 "ERROR: " A "\n" RULE_2 "OSError: down\n" RAN(1, "FAILED (errors=1)")),
        "verified m.T.test_a=error");
}
END_TEST

SUITE("unittest", names_a_doctest_by_its_second_line_alone, takes_no_passing_line_for_the_test_that_failed,
      keeps_one_record_when_output_parts_two_verdicts, reads_subtests_under_a_docstring,
      keeps_a_fixtures_error_after_its_skip, takes_no_neighbour_for_output_when_a_skip_is_uncounted,
      reads_a_failing_fixture_of_absltest, reads_both_layouts_and_any_name, explains_a_failure_by_the_last_of_its_chain,
      reports_counts_that_do_not_agree, counts_as_each_version_does, gives_each_execution_of_one_test_its_own_traceback,
      takes_output_for_output, steps_over_a_run_that_a_test_prints, keeps_the_runs_that_follow_a_dead_one,
      blames_the_test_in_flight, reads_pytorch, reads_regrtest, reads_nose_functions,
      times_tests_by_stamps_only_if_they_agree)
