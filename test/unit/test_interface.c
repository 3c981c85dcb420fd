/* The public header, as a program that links the library meets it. */
#include "testglean.h"
#include "unit.h"

#include <errno.h>
#include <string.h>

static const char log_text[] = "=== test session starts ===\ncollected 3 items\n\na.py .F. [100%]\n"
                               "======== FAILURES ========\n_______ T.test_b _______\nE   KeyError: 7\n\n"
                               "a.py:12: KeyError\n--- Captured stdout call ---\nsaid\n"
                               "=== slowest 1 durations ===\n0.25s call     a.py::T::test_b\n"
                               "=== 1 failed, 2 passed in 1.00s ===\n";

static tg_report *read_report(void)
{
    tg_parser *parser = tg_parser_new("ci.log", NULL);
    tg_report *report = NULL;
    ck_assert_int_eq(tg_parser_feed(parser, log_text, strlen(log_text)), TG_OK);
    ck_assert_int_eq(tg_parser_finish(parser, &report), TG_OK);
    tg_parser_free(parser);
    return report;
}

START_TEST(lends_every_field)
{
    tg_report *report = read_report();
    const tg_run *run = tg_report_run(report, 0);
    ck_assert_ptr_null(tg_report_run(report, 1));
    ck_assert_str_eq(tg_run_source(run), "ci.log");
    ck_assert(tg_run_state(run) == TG_VERIFIED && tg_run_failed(run));
    ck_assert_uint_eq(tg_run_unnamed(run), 2);
    ck_assert_ptr_null(tg_run_test(run, 1));

    const tg_test *test = tg_run_test(run, 0);
    const char *const texts[] = {[TG_TEXT_ID] = "a.py::T::test_b",
                                 [TG_TEXT_CLASSNAME] = "a.T",
                                 [TG_TEXT_NAME] = "test_b",
                                 [TG_TEXT_EXCEPTION] = "KeyError",
                                 [TG_TEXT_MESSAGE] = "7",
                                 [TG_TEXT_DETAILS] = "E   KeyError: 7\n\na.py:12: KeyError",
                                 [TG_TEXT_OUTPUT] = "--- Captured stdout call ---\nsaid",
                                 [TG_TEXT_FILE] = "a.py"};
    for (enum tg_text which = TG_TEXT_ID; which <= TG_TEXT_FILE; which++)
        ck_assert_pstr_eq(tg_test_text(test, which), texts[which]);
    ck_assert_int_eq(tg_test_status(test), TG_FAILED);
    ck_assert_double_eq(tg_test_duration(test), 0.25);
    ck_assert_uint_eq(tg_test_line(test), 6);
    tg_report_free(report);
}
END_TEST

static FILE *refuse_stream(void *user)
{
    (void)user;
    errno = EMFILE;
    return NULL;
}

START_TEST(refuses_what_cannot_be_written)
{
    tg_report *report = read_report();
    tg_history *history = tg_history_new();
    bool regression = false;
    ck_assert_int_eq(tg_report_write(report, (enum tg_format)99, stdout, NULL), TG_ERROR_ARGUMENT);
    ck_assert_int_eq(tg_report_write_more(report, TG_FORMAT_JUNIT, stdout, NULL), TG_ERROR_ARGUMENT);
    ck_assert_int_eq(tg_diff_write(report, report, TG_FORMAT_CTRF, stdout, NULL, &regression), TG_ERROR_ARGUMENT);
    ck_assert_int_eq(tg_history_write(history, TG_FORMAT_JUNIT, stdout, NULL), TG_ERROR_ARGUMENT);
    ck_assert_int_eq(tg_report_write_split(report, 0, refuse_stream, NULL, NULL), TG_ERROR_ARGUMENT);
    const enum tg_error error = tg_report_write_split(report, 1, refuse_stream, NULL, NULL);
    const int cause = errno;
    ck_assert(error == TG_ERROR_OUTPUT && cause == EMFILE);
    tg_history_free(history);
    tg_report_free(report);
}
END_TEST

START_TEST(says_what_is_wrong_with_an_option)
{
    tg_options *options = tg_options_new();
    ck_assert_int_eq(tg_options_set(options, TG_OPTION_COLOR, "always"), TG_ERROR_ARGUMENT);
    ck_assert_str_eq(tg_options_problem(options), "expected yes or no");
    ck_assert_int_eq(tg_options_set(options, (enum tg_option)99, "yes"), TG_ERROR_ARGUMENT);
    ck_assert_str_eq(tg_options_problem(options), "no such option");
    tg_options_free(options);
}
END_TEST

SUITE("interface", lends_every_field, refuses_what_cannot_be_written, says_what_is_wrong_with_an_option)
