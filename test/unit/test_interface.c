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

static tg_report *read_text(const char *text)
{
    tg_parser *parser = tg_parser_new("ci.log", NULL);
    tg_report *report = NULL;
    ck_assert_int_eq(tg_parser_feed(parser, text, strlen(text)), TG_OK);
    ck_assert_int_eq(tg_parser_finish(parser, &report), TG_OK);
    tg_parser_free(parser);
    return report;
}

static tg_report *read_report(void)
{
    return read_text(log_text);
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

START_TEST(lends_the_runs_own_fields)
{
    tg_report *report = read_report();
    const tg_run *run = tg_report_run(report, 0);
    ck_assert_str_eq(tg_run_runner(run), "pytest");
    ck_assert(!tg_run_name(run) && !tg_run_env(run) && !tg_run_note(run) && !tg_run_failure(run));
    ck_assert_double_eq(tg_run_duration(run), 1);
    size_t count = 0;
    ck_assert_pstr_eq(tg_run_declared(run, 1, &count), "passed");
    ck_assert_uint_eq(count, 2);
    ck_assert_ptr_null(tg_run_declared(run, 2, &count));
    ck_assert_uint_eq(tg_test_file_line(tg_run_test(run, 0)), 12);
    ck_assert_ptr_null(tg_test_retry(tg_run_test(run, 0), 0));
    tg_report_free(report);
}
END_TEST

START_TEST(lends_a_failure_and_earlier_attempts)
{
    tg_report *report = read_text(
        "{\"type\":\"run\",\"format\":1,\"source\":\"ci.log\",\"run\":1,\"runner\":\"pytest\",\"name\":\"shop\","
        "\"state\":\"verified\",\"env\":\"py312\",\"note\":\"coverage is 80%\","
        "\"failure\":{\"name\":\"threshold\",\"status\":\"error\",\"message\":\"coverage is 80%\"}}\n"
        "{\"type\":\"test\",\"source\":\"ci.log\",\"run\":1,\"id\":\"a.py::b\",\"classname\":\"a\",\"name\":\"b\","
        "\"status\":\"passed\",\"description\":\"It adds up.\","
        "\"retries\":[{\"status\":\"failed\"},{\"status\":\"error\"}]}\n");
    const tg_run *run = tg_report_run(report, 0);
    ck_assert_pstr_eq(tg_run_name(run), "shop");
    ck_assert_pstr_eq(tg_run_env(run), "py312");
    ck_assert_pstr_eq(tg_run_note(run), "coverage is 80%");
    ck_assert_double_lt(tg_run_duration(run), 0);
    ck_assert(tg_run_failed(run));
    ck_assert_str_eq(tg_test_text(tg_run_failure(run), TG_TEXT_NAME), "threshold");

    const tg_test *test = tg_run_test(run, 0);
    ck_assert_pstr_eq(tg_test_text(test, TG_TEXT_DESCRIPTION), "It adds up.");
    ck_assert_uint_eq(tg_test_file_line(test), 0);
    ck_assert_int_eq(tg_test_status(tg_test_retry(test, 0)), TG_FAILED);
    ck_assert_int_eq(tg_test_status(tg_test_retry(test, 1)), TG_ERRORED);
    ck_assert_ptr_null(tg_test_retry(test, 2));
    tg_report_free(report);
}
END_TEST

START_TEST(a_triage_outlives_its_reports_and_writes_once_finished)
{
    tg_options *options = tg_options_new();
    ck_assert_int_eq(tg_options_set(options, TG_OPTION_BY, "run"), TG_OK);
    ck_assert_int_eq(tg_options_set(options, TG_OPTION_COLUMNS, "source,declared,passed,cause"), TG_OK);
    tg_triage *triage = tg_triage_new(options);
    tg_report *report = read_report();
    ck_assert_int_eq(tg_triage_add(triage, report), TG_OK);
    ck_assert_int_eq(tg_triage_write(triage, TG_FORMAT_CSV, stdout), TG_ERROR_ARGUMENT);
    enum tg_verdict verdict = TG_VERDICT_PASSED;
    ck_assert_int_eq(tg_triage_finish(triage, &verdict), TG_OK);
    ck_assert_int_eq(verdict, TG_VERDICT_FAILED);
    ck_assert_int_eq(tg_triage_add(triage, report), TG_ERROR_ARGUMENT);
    tg_report_free(report);

    char text[200] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    ck_assert_int_eq(tg_triage_write(triage, TG_FORMAT_JUNIT, stream), TG_ERROR_ARGUMENT);
    ck_assert_int_eq(tg_triage_write(triage, TG_FORMAT_CSV, stream), TG_OK);
    fclose(stream);
    ck_assert_str_eq(text,
                     "source,declared,passed,cause\nci.log,\"{\"\"failed\"\":1,\"\"passed\"\":2}\",2,KeyError: *\n");
    tg_triage_free(triage);
    tg_options_free(options);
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

SUITE("interface", lends_every_field, lends_the_runs_own_fields, lends_a_failure_and_earlier_attempts,
      a_triage_outlives_its_reports_and_writes_once_finished, refuses_what_cannot_be_written,
      says_what_is_wrong_with_an_option)
