#include "base/memory.h"
#include "intake.h"
#include "read/jsonl_read.h"

#define RUN_OF(source, more)                                                                                           \
    "{\"type\":\"run\",\"format\":1,\"source\":\"" source                                                              \
    "\",\"run\":1,\"runner\":\"unittest\",\"state\":\"verified\"" more "}\n"
#define TEST_OF(source, more)                                                                                          \
    "{\"type\":\"test\",\"source\":\"" source "\",\"run\":1,\"id\":\"C.t\",\"classname\":\"C\",\"name\":\"t\","        \
    "\"status\":\"passed\"" more "}\n"

START_TEST(gives_the_same_bytes_in_any_chunking)
{
    struct draft draft = draft_new();
    draft.run->declared = &(struct declared_count){"passed", SIZE_MAX};
    draft.run->declared_count = 1;
    draft.run->unnamed = SIZE_MAX;
    draft.run->started = 1700000000.25;
    draft_flaky(&draft, "t.py::a[\033\"\302\233\U0001F600]")->duration = 0.1 + 0.2;
    draft_failure(&draft, "t.py::b", "", "")->duration = 123456.789012345;
    draft_run(&draft, runner_named("unittest"), TG_INCOMPLETE);
    const char *const written = draft_write(&draft, TG_FORMAT_JSONL);
    for (size_t step = 1; step < 5000; step *= 7) {
        struct intake intake = intake_read(&jsonl_reader, written, step);
        ck_assert_int_eq(intake.error, TG_OK);
        ck_assert_str_eq(draft_write(&intake.draft, TG_FORMAT_JSONL), written);
        draft_free(&intake.draft);
    }
    draft_free(&draft);
}
END_TEST

START_TEST(tells_a_report_from_other_json)
{
    static const char *const reports[] = {"\n\r\n" RUN_OF("a", ""), "Nightly results\n" RUN_OF("a", ""),
                                          TEST_OF("a", ""), "{\"type\":\"about\"}\n" RUN_OF("a", ""),
                                          "{ \"source\": \"a\", \"format\": 7, \"type\": \"run\" }"};
    static const char *const logs[] = {"",
                                       "{\"log\":\"test_a (m.C) ... ok\\n\",\"stream\":\"stderr\"}\n",
                                       "{\"type\":\"run\",\"command\":\"pytest\"}\n",
                                       "{\"type\":\"test\",\"event\":\"ok\",\"name\":\"a\"}\n",
                                       "$ cat report.jsonl\n" RUN_OF("a", "") "$ pytest\n",
                                       "one\ntwo\n" RUN_OF("a", "")};
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        ck_assert_msg(jsonl_reader.recognises(span_of(reports[i])), "%s", reports[i]);
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        ck_assert_msg(!jsonl_reader.recognises(span_of(logs[i])), "%s", logs[i]);
}
END_TEST

START_TEST(names_the_line_and_key_of_a_wrong_value)
{
    static const char *const cases[][2] = {
        {RUN_OF("a", "") TEST_OF("a", ",\"status\":\"green\""), "\"status\""},
        {RUN_OF("a", "") TEST_OF("a", ",\"id\":null"), "\"id\""},
        {RUN_OF("a", "") TEST_OF("a", ",\"message\":3"), "\"message\""},
        {RUN_OF("a", "") TEST_OF("a", ",\"line\":1.5"), "\"line\""},
        {RUN_OF("a", "") TEST_OF("a", ",\"duration\":-1"), "\"duration\""},
        {RUN_OF("a", "") TEST_OF("a", ",\"retries\":{}"), "\"retries\""},
        {RUN_OF("a", "") TEST_OF("a", ",\"retries\":[1]"), "\"status\""},
        {RUN_OF("a", "") TEST_OF("a", ",\"run\":0"), "\"run\""},
        {RUN_OF("a", "") RUN_OF("a", ",\"format\":null"), "\"format\""},
        {RUN_OF("a", "") RUN_OF("a", ",\"runner\":\"jest\""), "\"runner\""},
        {RUN_OF("a", "") RUN_OF("a", ",\"state\":\"fine\""), "\"state\""},
        {RUN_OF("a", "") RUN_OF("a", ",\"started\":\"noon\""), "\"started\""},
        {RUN_OF("a", "") RUN_OF("a", ",\"declared\":[]"), "\"declared\""},
        {RUN_OF("a", "") RUN_OF("a", ",\"declared\":{\"tests\":-1}"), "\"declared\""},
        {RUN_OF("a", "") RUN_OF("a", ",\"declared_failure\":0"), "\"declared_failure\""},
        {RUN_OF("a", "") "[]\n", "\"type\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct intake intake = intake_read(&jsonl_reader, cases[i][0], SIZE_MAX);
        ck_assert_int_eq(intake.error, TG_ERROR_INPUT);
        ck_assert_uint_eq(intake.line, 2);
        ck_assert_msg(strstr(intake.message, cases[i][1]), "%s", intake.message);
        ck_assert_uint_eq(intake.draft.report->runs.count, 1);
        ck_assert_uint_eq(intake.draft.report->runs.items[0]->test_count, 0);
        draft_free(&intake.draft);
    }
}
END_TEST

static enum tg_error count_report(void *user, tg_report *report)
{
    size_t *reports = user;
    ++*reports;
    ck_assert_uint_eq(tg_report_run_count(report), *reports == 1 ? 2 : 1);
    tg_report_free(report);
    return *reports == 2 ? TG_ERROR_OUTPUT : TG_OK;
}

START_TEST(hands_over_one_log_at_a_time_until_told_to_stop)
{
    size_t reports = 0;
    struct reading reading = {options_or_defaults(NULL), "report", tg_report_new(), 0, count_report, &reports, false};
    void *state = jsonl_reader.open(&reading);
    ck_assert_int_eq(jsonl_reader.feed(state, span_of(RUN_OF("a", "") TEST_OF("a", "") RUN_OF("a", ",\"run\":2"))),
                     TG_OK);
    ck_assert_uint_eq(reports, 0);
    ck_assert_int_eq(jsonl_reader.feed(state, span_of(RUN_OF("a", ""))), TG_OK);
    ck_assert_uint_eq(reports, 1);
    ck_assert_int_eq(jsonl_reader.feed(state, span_of(RUN_OF("b", ",\"run\":2"))), TG_ERROR_OUTPUT);
    ck_assert_uint_eq(reading.tests_made, 1);
    jsonl_reader.close(state);
    tg_report_free(reading.report);
}
END_TEST

SUITE("jsonl_read", gives_the_same_bytes_in_any_chunking, tells_a_report_from_other_json,
      names_the_line_and_key_of_a_wrong_value, hands_over_one_log_at_a_time_until_told_to_stop)
