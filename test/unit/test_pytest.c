#include "glean.h"

#define START "=== test session starts ===\n"
#define FAILURES "======== FAILURES ========\n"
#define SUMMARY "=== short test summary info ===\n"
#define END(counts) "=== " counts " in 1.00s ===\n"

START_TEST(finds_where_an_id_ends)
{
    ck_assert_str_eq(
        glean(START "a.py::test_a[x] PASSED] FAILED [ 20%]\na.py::test_a[] SKIPPED (x)] PASSED [2/5]\n"
                    "my dir/a.py::T::test_b <- base.py PASSED [ 60%]\nb.ipynb::Cell 0 PASSED [ 80%]\n"
                    "a.py::test_c[a::b.c] PASSED [100%]\n" END("1 failed, 4 passed")),
        "verified a.py::test_a[x] PASSED]=failed a.py::test_a[] SKIPPED (x)]=passed my dir/a.py::T::test_b=passed "
        "b.ipynb::Cell 0=passed a.py::test_c[a::b.c]=passed");
    ck_assert_str_eq(gleaned_test(0, 2)->classname, "my dir.a.T");
    ck_assert_str_eq(gleaned_test(0, 4)->name, "test_c[a::b.c]");
}
END_TEST

START_TEST(names_a_test_the_same_after_any_neighbour)
{
    glean(START "a.py::test_a PASSED\na.py::T::test_b PASSED\na.py::T::test_c[x::y] PASSED\na.py::test_d PASSED\n"
                "b.py::test_d PASSED\n" END("5 passed"));
    const char *const names[][3] = {{"a", "test_a", "a.py"},
                                    {"a.T", "test_b", "a.py"},
                                    {"a.T", "test_c[x::y]", "a.py"},
                                    {"a", "test_d", "a.py"},
                                    {"b", "test_d", "b.py"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        ck_assert_str_eq(gleaned_test(0, i)->classname, names[i][0]);
        ck_assert_str_eq(gleaned_test(0, i)->name, names[i][1]);
        ck_assert_str_eq(gleaned_test(0, i)->file, names[i][2]);
    }
}
END_TEST

START_TEST(takes_no_padded_id_of_a_warning_for_a_test)
{
    ck_assert_str_eq(glean(".. [100%] \n=== warnings summary === \na.py::test_a \n  a.py:3: UserWarning: old \n"
                           "2 passed, 1 warning in 0.01s \n"),
                     "verified+2");
}
END_TEST

START_TEST(mends_wrapped_and_truncated_reasons)
{
    glean(START
          "a.py::test_a SKIPPED (no (big)\nGPU here) [ 50%]\na.py::test_b SKIPPED (needs a ne...) [100%]\n" SUMMARY
          "SKIPPED [1] a.py:9: needs a network\n" END("2 skipped"));
    ck_assert_str_eq(gleaned_test(0, 0)->extra->message, "no (big) GPU here");
    ck_assert_str_eq(gleaned_test(0, 1)->extra->message, "needs a network");
}
END_TEST

START_TEST(lands_tracebacks_of_one_title_in_the_order_reported)
{
    ck_assert_str_eq(
        glean(START
              "scheduling tests via LoadScheduling\na.py::test_a \nb.py::test_a \n[gw1] [ 50%] FAILED b.py::test_a \n"
              "[gw0] [100%] FAILED a.py::test_a \n" FAILURES
              "_________ test_a _________\nE   KeyError: 'b'\n\nb.py:3: KeyError\n"
              "_________ test_a _________\nE   assert 0\n\na.py:7: AssertionError\n--- Captured stdout call "
              "---\nsaid\n" END("2 failed")),
        "verified a.py::test_a=failed b.py::test_a=failed");
    const struct tg_test *test = gleaned_test(0, 0);
    ck_assert_str_eq(test->extra->exception, "AssertionError");
    ck_assert_str_eq(test->extra->message, "assert 0");
    ck_assert_uint_eq(test->extra->file_line, 7);
    ck_assert_ptr_nonnull(strstr(test->extra->output, "said"));
    ck_assert_str_eq(gleaned_test(0, 1)->extra->message, "'b'");
}
END_TEST

START_TEST(reports_counts_that_do_not_agree)
{
    ck_assert_str_eq(glean(START "a.py::test_a PASSED [100%]\n" END("2 passed")), "mismatch a.py::test_a=passed");
    ck_assert_str_eq(gleaned_run(0)->note, "line 3 declares 2 passed (found 1)");
    ck_assert_str_eq(glean(START "collected 2 items\na.py .. [100%]\n" END("3 passed")), "mismatch+2");
    ck_assert_str_eq(
        glean(START "collected 2 items / 1 skipped\na.py::test_a PASSED [100%]\n" END("1 passed, 2 skipped")),
        "mismatch a.py::test_a=passed");
}
END_TEST

START_TEST(folds_further_reports_into_their_test)
{
    ck_assert_str_eq(
        glean(
            START
            "a.py::test_a XFAIL [ 33%]\na.py::test_a XFAIL [ 33%]\na.py::T::test_b \na.py::T::test_b PASSED [ 66%]\n"
            "a.py::test_c ('RERUN', {'yellow': True}) [0.5000s] [100%]\na.py::test_c PASSED [0.2500s] [100%]\n" SUMMARY
            "SUBFAILED(i=1) a.py::T::test_b - OSError: one\n" END("1 failed, 2 passed, 2 xfailed, 1 rerun")),
        "verified a.py::test_a=xfailed a.py::T::test_b=failed a.py::test_c=passed*1");
    ck_assert_double_eq(gleaned_test(0, 2)->duration, 0.25);
    ck_assert_double_eq(gleaned_test(0, 2)->extra->retry->duration, 0.5);
}
END_TEST

START_TEST(adds_up_printed_durations)
{
    glean(START "a.py::test_a PASSED [ 50%]\na.py::test_b PASSED    1.250ms\n=== slowest durations ===\n0.50s call     "
                "a.py::test_a\n"
                "0.25s setup    a.py::test_a\n" END("2 passed"));
    ck_assert_double_eq(gleaned_test(0, 0)->duration, 0.75);
    ck_assert_double_eq(gleaned_test(0, 1)->duration, 0.00125);
}
END_TEST

START_TEST(names_failures_by_their_titles_alone)
{
    ck_assert_str_eq(glean("F. [100%]\n" FAILURES
                           "____ T.test_a[1.5] _______\ntests/test_a.py:3: in test_a\nE   assert 0\n"
                           "1 failed, 1 passed in 0.1 seconds\n"),
                     "verified+1 tests/test_a.py::T::test_a[1.5]=failed");
}
END_TEST

#define CAPTURING                                                                                                      \
    START "a.py::test_a FAILED [100%]\n" FAILURES                                                                      \
          "_________ test_a _________\nE   assert 0\n--- Captured stdout call ---\n"

START_TEST(steps_over_a_session_that_a_test_prints)
{
    static const char *const logs[] = {
        CAPTURING START "in.py::test_in FAILED [100%]\n" FAILURES "_________ test_in ________\n" END("1 failed")
            END("1 failed"),
        CAPTURING START "in.py::test_in \n" END("1 failed"),
        CAPTURING ".F [100%]\n" FAILURES "_________ test_in ________\n" SUMMARY
                  "FAILED in.py::test_in\n1 failed, 1 passed in 0.1s\n" END("1 failed"),
        START "a.py::test_a " START
              "in.py::test_in PASSED\n" END("1 passed") "test_in (n.U) ... ok\nFAILED\n" END("1 failed"),
        START "a.py::test_a \nin.py::test_in PASSED\nFAILED\n" END("1 failed"),
    };
    for (size_t i = 0; i < sizeof logs / sizeof *logs; i++)
        ck_assert_str_eq(glean(logs[i]), "verified a.py::test_a=failed");
}
END_TEST

START_TEST(keeps_the_sessions_that_follow_a_dead_one)
{
#define KILLED START "a.py::test_a \n"
    ck_assert_str_eq(glean(KILLED KILLED KILLED KILLED KILLED KILLED START "a.py::test_a PASSED\n" END("1 passed")),
                     "incomplete a.py::test_a=error; incomplete a.py::test_a=error; incomplete a.py::test_a=error; "
                     "incomplete a.py::test_a=error; incomplete a.py::test_a=error; incomplete a.py::test_a=error; "
                     "verified a.py::test_a=passed");
    ck_assert_str_eq(
        glean(START "collected 3 items\na.py ..\n" START "collected 2 items\na.py .. [100%]\n" END("2 passed")),
        "incomplete; verified+2");
    ck_assert_str_eq(glean(".. [100%]\n... [100%]\n3 passed in 0.1s\n"), "unverified; verified+3");
}
END_TEST

START_TEST(blames_the_test_in_flight_and_invents_none)
{
    ck_assert_str_eq(glean(START "a.py::test_a PASSED [ 50%]\na.py::test_b PASSED the first stage\n"),
                     "incomplete a.py::test_a=passed a.py::test_b=error");
    ck_assert_str_eq(glean(START "a.py::test_a PASSED [ 50%]\na.py::test_cut_sho"), "incomplete a.py::test_a=passed");
    ck_assert_str_eq(glean("a.py::test_a \n"), "");
    ck_assert_str_eq(
        glean(START
              "collected 3 items\nt/a.py .Fatal Python error: Aborted\n\nCurrent thread 0x1 (most recent call first):\n"
              "  File \"/src/t/a.py\", line 2 in test_helper\n  File \"/src/t/a.py\", line 9 in test_b\n"
              "  File \"/lib/_pytest/python.py\", line 1 in pytest_pyfunc_call\n"),
        "incomplete t/a.py::test_b=error");
    ck_assert_str_eq(glean(START "a.py::test_a PASSED [ 50%]\nINTERNALERROR> KeyError\n" END("1 passed")),
                     "incomplete a.py::test_a=passed");
}
END_TEST

START_TEST(is_never_greener_than_quiet_dots)
{
    ck_assert_str_eq(glean(".\n!!! KeyboardInterrupt !!!\n1 passed in 0.1s\n"), "incomplete+1");
    ck_assert_str_eq(glean(".\n!!! _pytest.outcomes.Exit: db down !!!\n1 passed in 0.1s\n"), "incomplete+1");
    ck_assert_str_eq(glean("..INTERNALERROR> Traceback\nINTERNALERROR> KeyError\n2 passed in 0.1s\n"), "incomplete+2");
    ck_assert_str_eq(glean(".F. [100%]\n"), "unverified");
    ck_assert(tg_run_failed(gleaned_run(0)));
}
END_TEST

START_TEST(leaves_later_runs_alone_when_it_has_no_end)
{
#define DEAD_DOTS START "collected 3 items\na.py ..\n"
    ck_assert_str_eq(glean(DEAD_DOTS "test_a (m.T) ... ok\n\n" RULE_2 "Ran 1 test in 1s\n\nOK\n"),
                     "incomplete; verified m.T.test_a=passed");
    ck_assert_str_eq(glean(DEAD_DOTS "F [100%]\n" SUMMARY "FAILED b.py::test_b\n1 failed in 0.1s\n"),
                     "incomplete; verified b.py::test_b=failed");
    ck_assert_str_eq(glean(".. [100%]\nweb | " START "web | b.py::test_b FAILED\nweb | " END("1 failed")),
                     "unverified; verified b.py::test_b=failed");
}
END_TEST

START_TEST(gives_each_attempt_its_own_traceback)
{
    ck_assert_str_eq(glean(START "a.py::test_a RERUN [100%]\na.py::test_a RERUN [100%]\na.py::test_a PASSED [100%]\n"
                                 "========= RERUNS =========\n_________ test_a _________\nE   KeyError: 1\n"
                                 "_________ test_a _________\nE   OSError: 2\n" END("1 passed, 2 rerun")),
                     "verified a.py::test_a=passed*2");
    const struct tg_test *first = gleaned_test(0, 0)->extra->retry;
    ck_assert_pstr_eq(first->extra->exception, "KeyError");
    ck_assert_pstr_eq(first->extra->retry->extra->details, "E   OSError: 2");
    ck_assert_ptr_null(gleaned_test(0, 0)->extra->details);
}
END_TEST

START_TEST(reads_the_words_of_the_subtests_plugin)
{
    ck_assert_str_eq(glean(START "a.py::test_a [big] (n=1) SUBFAIL [ 50%]\na.py::test_a (n=2) SUBPASS [ 50%]\n"
                                 "a.py::test_a PASSED [ 50%]\na.py::test_b PASSED [100%]\n" END(
                                     "1 failed, 2 passed, 1 subtests passed")),
                     "verified a.py::test_a=failed a.py::test_b=passed");
}
END_TEST

START_TEST(fails_a_test_whose_subtest_failed_only_in_the_report)
{
    /* Two words ran together in the progress lines. */
    ck_assert_str_eq(glean(START "a.py::test_a SUBFAILPASSED\na.py::test_a PASSED\na.py::test_b PASSED\n"
                                 "===== short test summary info =====\nSUBFAIL a.py::test_a - ValueError: no\n" END(
                                     "1 failed, 2 passed")),
                     "verified a.py::test_a=failed a.py::test_b=passed");
    /* Only a frame within an exception group's margin says which file the title belongs to. */
    ck_assert_str_eq(glean(START "collected 2 items\n\ntest_a.py u. [ 50%]\ntest_b.py . [100%]\n" FAILURES
                                 "__________ test_a (i=0) __________\n"
                                 "  + Exception Group Traceback (most recent call last):\n"
                                 "  |   File \"test_a.py\", line 3, in test_a\n"
                                 "  | ExceptionGroup: no (1 sub-exception)\n"
                                 "===== short test summary info =====\nPASSED test_a.py::test_a\n"
                                 "PASSED test_b.py::test_a\n" END("1 failed, 2 passed")),
                     "verified test_a.py::test_a=failed test_b.py::test_a=passed");
}
END_TEST

START_TEST(reads_times_of_minutes_and_hours)
{
    glean(START "a.py::test_a PASSED   2m 3s\na.py::test_b PASSED   1h 5m\n" END("2 passed"));
    ck_assert_double_eq(gleaned_test(0, 0)->duration, 123);
    ck_assert_double_eq(gleaned_test(0, 1)->duration, 3900);
}
END_TEST

START_TEST(names_a_crashed_workers_test_from_its_section)
{
    ck_assert_str_eq(glean("bringing up nodes...\n.F [100%]\n" FAILURES "__________ a.py __________\n"
                           "[gw0] linux -- Python 3.11.2 /usr/bin/python3\n"
                           "worker 'gw0' crashed while running 'a.py::test_b'\n1 failed, 1 passed in 1.00s\n"),
                     "verified+1 a.py::test_b=failed");
}
END_TEST

START_TEST(goes_on_after_a_nested_session_that_died)
{
    ck_assert_str_eq(glean(START "a.py::test_a FAILED\na.py::test_b FAILED\n" FAILURES
                                 "_________ test_a _________\nE   KeyError: 1\n--- Captured stdout call ---\n" START
                                 "inner.py::test_x \n_________ test_b _________\nE   OSError: 2\n" END("2 failed")),
                     "verified a.py::test_a=failed a.py::test_b=failed");
    ck_assert_pstr_eq(gleaned_test(0, 1)->extra->exception, "OSError");
}
END_TEST

START_TEST(keeps_output_as_asked)
{
    const char *const log =
        START "rootdir: /src\na.py::test_a one\nPASSED\na.py::test_b two\nFAILED\n" END("1 failed, 1 passed");
    glean(log);
    ck_assert_pstr_eq(gleaned_test(0, 0)->extra->output, NULL);
    ck_assert_pstr_eq(gleaned_test(0, 1)->extra->output, "two");
    glean_with(log, TG_OPTION_CAPTURE, "all");
    ck_assert_pstr_eq(gleaned_test(0, 0)->extra->output, "one");
    glean_with(log, TG_OPTION_CAPTURE, "none");
    ck_assert_pstr_eq(gleaned_test(0, 1)->extra->output, NULL);
}
END_TEST

SUITE("pytest", finds_where_an_id_ends, names_a_test_the_same_after_any_neighbour,
      takes_no_padded_id_of_a_warning_for_a_test, mends_wrapped_and_truncated_reasons,
      lands_tracebacks_of_one_title_in_the_order_reported, reports_counts_that_do_not_agree,
      folds_further_reports_into_their_test, adds_up_printed_durations, names_failures_by_their_titles_alone,
      steps_over_a_session_that_a_test_prints, keeps_the_sessions_that_follow_a_dead_one,
      blames_the_test_in_flight_and_invents_none, is_never_greener_than_quiet_dots,
      leaves_later_runs_alone_when_it_has_no_end, gives_each_attempt_its_own_traceback,
      reads_the_words_of_the_subtests_plugin, fails_a_test_whose_subtest_failed_only_in_the_report,
      reads_times_of_minutes_and_hours, names_a_crashed_workers_test_from_its_section,
      goes_on_after_a_nested_session_that_died, keeps_output_as_asked)
