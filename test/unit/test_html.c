#include "draft.h"

#include <jansson.h>

/* The data of the page, read as a browser delimits it. */
static json_t *data_of(struct draft *draft)
{
    const struct span page = span_of(draft_write(draft, TG_FORMAT_HTML));
    struct span data = span_from(page, span_find(page, 0, "id=\"data\">"));
    ck_assert(span_skip(&data, "id=\"data\">"));
    data = span_head(data, span_find_byte(data, '<'));
    json_t *parsed = json_loadb(data.start, data.length, JSON_REJECT_DUPLICATES, NULL);
    ck_assert_ptr_nonnull(parsed);
    return parsed;
}

START_TEST(log_text_cannot_leave_the_data)
{
    const char *const text = "</script><!--<script>\"\\<";
    struct draft draft = draft_new();
    struct tg_test *test = draft_flaky(&draft, text);
    test->classname = test_edit(&draft.report->arena, test)->output =
        test_edit(&draft.report->arena, test->extra->retry)->details = test->extra->retry->file = text;
    draft.run->source = draft.run->name = text;

    json_t *data = data_of(&draft);
    const char *id = NULL;
    const char *details = NULL;
    json_t *row = NULL;
    ck_assert_int_eq(json_unpack(data, "{s[{s[o]}]}", "runs", "tests", &row), 0);
    ck_assert_int_eq(json_unpack(row, "[s]", &id), 0);
    ck_assert_int_eq(json_unpack(json_array_get(row, 6), "{s[{ss}]}", "retries", "details", &details), 0);
    ck_assert_str_eq(id, text);
    ck_assert_str_eq(details, text);
    json_decref(data);
    draft_free(&draft);
}
END_TEST

START_TEST(causes_name_tests_by_their_order_in_the_report)
{
    struct draft draft = draft_new();
    draft_test(&draft, TG_PASSED, "a");
    draft_run(&draft, runner_named("pytest"), TG_VERIFIED);
    draft_run(&draft, runner_named("pytest"), TG_VERIFIED);
    draft_test(&draft, TG_SKIPPED, "b");
    draft_failure(&draft, "c", "KeyError", NULL);

    json_t *data = data_of(&draft);
    int failure = 0;
    int skip = 0;
    ck_assert_int_eq(
        json_unpack(data, "{s[{s[i!]}!]s[{s[i!]}!]}", "failures", "tests", &failure, "skips", "tests", &skip), 0);
    ck_assert_int_eq(failure, 2);
    ck_assert_int_eq(skip, 1);
    json_decref(data);
    draft_free(&draft);
}
END_TEST

START_TEST(an_id_leaves_out_the_whole_characters_that_it_shares_with_the_last)
{
    struct draft draft = draft_new();
    draft_test(&draft, TG_PASSED, "tests/test_shop.py::test[\u00e9]");
    draft_test(&draft, TG_PASSED, "tests/test_shop.py::test[\u00e8]");

    json_t *data = data_of(&draft);
    const char *rest = NULL;
    int shared = 0;
    ck_assert_int_eq(json_unpack(data, "{s[{s[[][si]]}]}", "runs", "tests", &rest, &shared), 0);
    ck_assert_str_eq(rest, "\u00e8]");
    ck_assert_int_eq(shared, 25);
    json_decref(data);
    draft_free(&draft);
}
END_TEST

SUITE("html", an_id_leaves_out_the_whole_characters_that_it_shares_with_the_last, log_text_cannot_leave_the_data,
      causes_name_tests_by_their_order_in_the_report)
