#include "draft.h"
#include "write/terminal.h"

static struct draft mixed_draft(void)
{
    struct draft draft = draft_new();
    draft.run->duration = 75;
    draft_failure(&draft, "t.py::test_tax", "AssertionError", "1 != 2");
    draft_flaky(&draft, "t.py::test_net");
    draft_test(&draft, TG_PASSED, "t.py::test_big")->duration = 2.5;
    draft_test(&draft, TG_PASSED, "t.py::test_small")->duration = 0.001;
    test_edit(&draft.report->arena, draft_test(&draft, TG_SKIPPED, "t.py::test_win"))->message = "needs Windows";
    draft_run(&draft, runner_named("unittest"), TG_MISMATCH)->note = "declared 3 tests, found 2";
    draft.run->unnamed = 2;
    return draft;
}

START_TEST(shows_each_section_in_order)
{
    struct draft draft = mixed_draft();
    ck_assert_str_eq(draft_write(&draft, TG_FORMAT_SUMMARY),
                     "AssertionError: 1 != 2\n"
                     "  failed    t.py::test_tax  ci.log:10\n\n"
                     "Flaky\n"
                     "  2 tries   t.py::test_net  ci.log:11\n\n"
                     "Slowest\n"
                     "  2.50s     t.py::test_big  ci.log:12\n\n"
                     "Skipped\n"
                     "  1         needs Windows\n\n"
                     "Failed: 1 failed, 5 passed (1 flaky), 1 skipped in 1m 15s\n"
                     "2 runs: 1 verified, 1 mismatch\n"
                     "  mismatch  run 2 (unittest)  ci.log:1\n"
                     "    declared 3 tests, found 2\n");
    draft_free(&draft);
}
END_TEST

START_TEST(one_cause_is_one_group_until_selected)
{
    struct draft draft = draft_new();
    for (size_t i = 0; i < 500; i++)
        draft_failure(&draft, draft_numbered(&draft, "test_", i), "OSError", "no database");
    draft_write(&draft, TG_FORMAT_SUMMARY);
    ck_assert_uint_eq(draft_count(&draft, "500 tests: OSError: no database\n"), 1);
    ck_assert_uint_eq(draft_count(&draft, "test_"), 5);
    ck_assert_uint_eq(draft_count(&draft, "and 495 more tests\n"), 1);

    draft.options->statuses = 1U << TG_FAILED;
    draft_write(&draft, TG_FORMAT_SUMMARY);
    ck_assert_uint_eq(draft_count(&draft, "test_"), 500);
    draft_free(&draft);
}
END_TEST

START_TEST(counts_the_causes_it_leaves_out)
{
    struct draft draft = draft_new();
    for (size_t i = 0; i < 60; i++)
        draft_failure(&draft, "test", draft_numbered(&draft, "Error", i), NULL);
    draft_write(&draft, TG_FORMAT_SUMMARY);
    ck_assert_uint_eq(draft_count(&draft, "and 10 more failing tests"), 1);
    draft_free(&draft);
}
END_TEST

START_TEST(lists_all_the_slowest_that_were_asked_for)
{
    struct draft draft = draft_new();
    for (size_t i = 0; i < 20; i++)
        draft_test(&draft, TG_PASSED, "test_quick")->duration = 0.01;
    draft.options->slowest = 20;
    draft_write(&draft, TG_FORMAT_SUMMARY);
    ck_assert_uint_eq(draft_count(&draft, "0.01s     test_quick"), 20);
    ck_assert_uint_eq(draft_count(&draft, "Passed: 20 passed in the selection\n"), 1);
    draft_free(&draft);
}
END_TEST

START_TEST(the_headline_gives_the_verdict_and_then_its_reason)
{
    struct draft draft = draft_new();
    draft_test(&draft, TG_PASSED, "a");
    ck_assert_str_eq(draft_write(&draft, TG_FORMAT_SUMMARY), "Passed: 1 passed\n1 run, verified\n");
    draft.run->declared_failure = true;
    ck_assert(span_starts(span_of(draft_write(&draft, TG_FORMAT_SUMMARY)), "Failed: the runner declared a failure"));
    draft.run->declared_failure = false;
    draft.run->state = TG_UNVERIFIED;
    draft.run->doubt = "no end";
    ck_assert(span_starts(span_of(draft_write(&draft, TG_FORMAT_SUMMARY)), "Unknown: no end; 1 passed\n"));
    draft.run->state = TG_INCOMPLETE;
    ck_assert(span_starts(span_of(draft_write(&draft, TG_FORMAT_SUMMARY)), "Failed: "));
    draft.report->runs.count = 0;
    ck_assert_str_eq(draft_write(&draft, TG_FORMAT_SUMMARY), "Empty: no tests\nno test run found\n");
    draft_free(&draft);
}
END_TEST

START_TEST(moves_the_place_rather_than_cut_an_id)
{
    struct draft draft = draft_new();
    draft_failure(&draft, "tests/test_cart.py::test_tax", "KeyError", NULL);
    draft.run->source = "-";
    draft.options->width = 40;
    draft_write(&draft, TG_FORMAT_SUMMARY);
    ck_assert_uint_eq(draft_count(&draft, "  failed    tests/test_cart.py::test_tax\n            stdin:10\n"), 1);
    draft_free(&draft);
}
END_TEST

START_TEST(fits_every_width)
{
    struct draft draft = mixed_draft();
    draft_failure(&draft, draft_repeated(&draft, "名前##[", 40), "OSError", draft_repeated(&draft, "long \033 ", 90));
    struct buffer line = {0};
    for (size_t width = 1; width <= 130; width++) {
        draft.options->width = width;
        size_t widest = 0;
        struct span rest = span_of(draft_write(&draft, TG_FORMAT_SUMMARY));
        for (struct span piece; span_split(&rest, '\n', &piece);) {
            buffer_set(&line, piece);
            const size_t columns = terminal_columns(buffer_text(&line));
            widest = columns > widest ? columns : widest;
        }
        ck_assert_uint_le(widest, width);
        ck_assert_uint_eq(draft_count(&draft, "##["), 0);
    }
    buffer_free(&line);
    draft_free(&draft);
}
END_TEST

SUITE("summary", shows_each_section_in_order, one_cause_is_one_group_until_selected, counts_the_causes_it_leaves_out,
      lists_all_the_slowest_that_were_asked_for, the_headline_gives_the_verdict_and_then_its_reason,
      moves_the_place_rather_than_cut_an_id, fits_every_width)
