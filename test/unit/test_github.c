#include "draft.h"

START_TEST(encodes_properties_and_messages)
{
    struct draft draft = draft_new();
    struct tg_test *test = draft_failure(&draft, "t.py::a[1,2]", "KeyError", "50%, or: more");
    test->file = ".\\tests\\t.py";
    test_edit(&draft.report->arena, test)->file_line = 7;
    test_edit(&draft.report->arena, test)->details = "one\n::two";
    ck_assert_str_eq(draft_write(&draft, TG_FORMAT_GITHUB),
                     "::error file=tests/t.py,line=7,title=t.py%3A%3Aa[1%2C2]::KeyError: 50%25, or: more%0A"
                     "In the log: ci.log:10%0A%0Aone%0A:\\x3atwo\n"
                     "::notice title=testglean::Failed: 1 failed%0A1 run, verified\n");
    draft_free(&draft);
}
END_TEST

START_TEST(a_common_cause_leaves_room_for_a_rare_one)
{
    struct draft draft = draft_new();
    for (size_t i = 0; i < 30; i++) {
        draft_failure(&draft, "common", "OSError", NULL);
        draft_flaky(&draft, "flaky");
    }
    draft_failure(&draft, "rare", "KeyError", NULL);
    draft_run(&draft, runner_named("pytest"), TG_INCOMPLETE);
    draft_write(&draft, TG_FORMAT_GITHUB);
    ck_assert_uint_eq(draft_count(&draft, "::error title=run 2 (pytest)%3A incomplete::"), 1);
    ck_assert_uint_eq(draft_count(&draft, "::error title=rare::"), 1);
    ck_assert_uint_eq(draft_count(&draft, "::error title=common::"), 8);
    ck_assert_uint_eq(draft_count(&draft, "::warning title=flaky::"), 10);
    ck_assert_uint_eq(draft_count(&draft, "42 more annotations left out"), 1);
    draft_free(&draft);
}
END_TEST

START_TEST(cuts_long_text_and_keeps_the_end_of_a_traceback)
{
    struct draft draft = draft_new();
    test_edit(&draft.report->arena,
              draft_failure(&draft, draft_repeated(&draft, "n", 999), "KeyError", draft_repeated(&draft, "m", 9999)))
        ->details = draft_numbered(&draft, draft_repeated(&draft, "d", 9999), 12345);
    struct span line = span_of(draft_write(&draft, TG_FORMAT_GITHUB));
    line = span_head(line, span_find_byte(line, '\n'));
    ck_assert(span_skip(&line, "::error title="));
    ck_assert_uint_eq(span_find(line, 0, "::"), 255);
    ck_assert_uint_le(line.length, 255 + 4096);
    ck_assert(span_ends(line, "d12345"));
    draft_free(&draft);
}
END_TEST

SUITE("github", encodes_properties_and_messages, a_common_cause_leaves_room_for_a_rare_one,
      cuts_long_text_and_keeps_the_end_of_a_traceback)
