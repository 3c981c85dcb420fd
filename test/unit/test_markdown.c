#include "draft.h"
#include "write/markdown_text.h"

static void expect_text(const char *text, size_t most, const char *expected)
{
    struct buffer out = {0};
    markdown_add_text(&out, text, most);
    ck_assert_str_eq(buffer_text(&out), expected);
    buffer_free(&out);
}

START_TEST(escapes_markup_and_leaves_names_readable)
{
    expect_text("tests/test_cart.py::test_tax", SIZE_MAX, "tests/test_cart.py::test_tax");
    expect_text("a|b <i>*c* _d_", SIZE_MAX, "a&#124;b &#60;i&#62;&#42;c&#42; &#95;d&#95;");
    expect_text("- x\n1. y", SIZE_MAX, "&#45; x 1&#46; y");
    expect_text("aé", 2, "a…");
}
END_TEST

START_TEST(a_fence_outgrows_its_text)
{
    struct buffer out = {0};
    markdown_add_block(&out, span_of("a\n````\n\nb"));
    ck_assert_str_eq(buffer_text(&out), "`````text\na\n````\n\nb\n`````\n");
    buffer_free(&out);
}
END_TEST

START_TEST(failures_come_first_with_folded_tracebacks)
{
    struct draft draft = draft_new();
    test_edit(&draft.report->arena, draft_test(&draft, TG_SKIPPED, "a"))->message = "later";
    test_edit(&draft.report->arena, draft_failure(&draft, "b", "KeyError", "x"))->details = "Traceback\nKeyError: x";
    ck_assert_str_eq(draft_write(&draft, TG_FORMAT_MARKDOWN),
                     "## ❌ Failed: 1 failed, 1 skipped\n\n1 run, verified.\n\n### Failures\n\n"
                     "#### <code>KeyError: x</code>\n\n"
                     "<details><summary><b>failed</b> <code>b</code> at <code>ci.log:11</code></summary>\n\n"
                     "```text\nTraceback\nKeyError: x\n```\n\n</details>\n\n"
                     "### Skipped\n\n| Tests | Reason |\n|--:|---|\n| 1 | <code>later</code> |\n");
    draft_free(&draft);
}
END_TEST

START_TEST(says_what_it_left_out)
{
    struct draft draft = draft_new();
    for (size_t i = 0; i < 500; i++)
        test_edit(&draft.report->arena, draft_failure(&draft, "test", "OSError", "no database"))->details = "Traceback";
    draft_write(&draft, TG_FORMAT_MARKDOWN);
    ck_assert_uint_eq(draft_count(&draft, "<code>test</code>"), 103);
    ck_assert_uint_eq(draft_count(&draft, "397 failing tests, and the tracebacks of 100 listed here"), 1);
    draft_free(&draft);
}
END_TEST

START_TEST(stays_under_the_limit_when_everything_grows)
{
    struct draft draft = draft_new();
    const char *const wide = draft_repeated(&draft, "<", 2000);
    const char *const controls = draft_repeated(&draft, "\001", 60000);
    draft.options->match = ".";
    for (size_t i = 0; i < 1000; i++) {
        if (i < 100)
            draft_run(&draft, runner_named("pytest"), TG_MISMATCH);
        draft.run->note = draft.run->name = draft.run->source = wide;
        test_edit(&draft.report->arena, draft_failure(&draft, wide, draft_numbered(&draft, wide, i), wide))->details =
            controls;
        test_edit(&draft.report->arena, draft_test(&draft, TG_SKIPPED, wide))->message =
            draft_numbered(&draft, wide, i);
        draft_flaky(&draft, wide);
    }
    draft_write(&draft, TG_FORMAT_MARKDOWN);
    ck_assert_uint_lt(draft.length, MARKDOWN_MOST_BYTES);
    ck_assert_uint_eq(draft_count(&draft, "Left out to keep this short"), 1);
    ck_assert_uint_eq(draft_count(&draft, "more left out"), 1);
    ck_assert_uint_eq(draft_count(&draft, "rows of tables"), 1);
    ck_assert_uint_eq(draft_count(&draft, "<details>"), draft_count(&draft, "</details>"));
    draft_free(&draft);
}
END_TEST

SUITE("markdown", escapes_markup_and_leaves_names_readable, a_fence_outgrows_its_text,
      failures_come_first_with_folded_tracebacks, says_what_it_left_out, stays_under_the_limit_when_everything_grows)
