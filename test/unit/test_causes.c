#include "analysis/cause_text.h"
#include "analysis/envs.h"
#include "base/memory.h"
#include "draft.h"

/* The ids in each group, as "a b|c", with "~" after a group whose numbers vary. Frees both arguments. */
static void expect_groups(struct draft *draft, struct causes causes, const char *expected)
{
    struct buffer found = {0};
    for (size_t i = 0; i < causes.count; i++) {
        buffer_add_text(&found, i ? "|" : "");
        for (const struct cause_member *member = causes.items[i].first; member; member = member->next)
            buffer_format(&found, "%s%s", member->test->id, member->next ? " " : "");
        buffer_add_text(&found, causes.items[i].varies ? "~" : "");
    }
    ck_assert_str_eq(buffer_text(&found), expected);
    buffer_free(&found);
    causes_free(&causes);
    draft_free(draft);
}

static void assertion_at(struct draft *draft, const char *id, const char *message, size_t line)
{
    struct tg_test *test = draft_failure(draft, id, "AssertionError", message);
    test->file = "t.py";
    test_edit(&draft->report->arena, test)->file_line = line;
}

START_TEST(commonest_comes_first_then_report_order)
{
    struct draft draft = draft_new();
    draft_failure(&draft, "a", "KeyError", "x");
    draft_failure(&draft, "b", "OSError", "x");
    draft_failure(&draft, "c", "KeyError", "y");
    draft_test(&draft, TG_PASSED, "d");
    draft_test(&draft, TG_FAILED, "x");
    draft_test(&draft, TG_FAILED, "y");
    draft_run(&draft, runner_named("unittest"), TG_VERIFIED);
    draft_failure(&draft, "e", "OSError", "x");
    expect_groups(&draft, causes_of_failures(draft.report), "b e|a|c|x y");
}
END_TEST

START_TEST(ports_and_addresses_do_not_split_a_cause)
{
    struct draft draft = draft_new();
    draft_failure(&draft, "a", "OSError", "<Pool at 0x7f3a> lost port 5001 after 0.25s");
    draft_failure(&draft, "b", "OSError", "<Pool at 0x9bc0> lost port 61 after 3s");
    draft_failure(&draft, "c", "TypeError", "no kernel for float32");
    draft_failure(&draft, "d", "TypeError", "no kernel for float64");
    expect_groups(&draft, causes_of_failures(draft.report), "a b~|c|d");
}
END_TEST

START_TEST(assertions_need_the_same_text_or_place)
{
    struct draft draft = draft_new();
    assertion_at(&draft, "a", "1 != 2", 5);
    assertion_at(&draft, "b", "3 != 4", 5);
    assertion_at(&draft, "c", "5 != 6", 9);
    assertion_at(&draft, "d", "1 != 2", 20);
    draft_failure(&draft, "e", "AssertionError", "7 != 8");
    draft_failure(&draft, "f", "AssertionError", "8 != 9");
    expect_groups(&draft, causes_of_failures(draft.report), "a b d~|c|e|f");
}
END_TEST

START_TEST(an_unexpected_success_fails_only_under_unittest)
{
    struct draft draft = draft_new();
    draft_test(&draft, TG_XPASSED, "a");
    draft_run(&draft, runner_named("unittest"), TG_VERIFIED);
    draft_test(&draft, TG_XPASSED, "b");
    draft_test(&draft, TG_FAILED, "c");
    expect_groups(&draft, causes_of_failures(draft.report), "b|c");
}
END_TEST

START_TEST(skips_go_by_their_exact_reason)
{
    struct draft draft = draft_new();
    test_edit(&draft.report->arena, draft_test(&draft, TG_SKIPPED, "a"))->message = "needs 2 GPUs";
    test_edit(&draft.report->arena, draft_test(&draft, TG_SKIPPED, "b"))->message = "needs 4 GPUs";
    test_edit(&draft.report->arena, draft_test(&draft, TG_SKIPPED, "c"))->message = "needs 4 GPUs";
    test_edit(&draft.report->arena, draft_test(&draft, TG_XFAILED, "d"))->message = "needs 4 GPUs";
    expect_groups(&draft, causes_of_skips(draft.report), "b c|a");
}
END_TEST

START_TEST(masks_what_varies_and_nothing_else)
{
    static const char *const cases[][3] = {
        {"AttributeError", "'TestA' object has no attribute 'assertEquals'",
         "'*' object has no attribute 'assertEquals'"},
        {"TypeError", "<m.TestA testMethod=test_x> is no TestAB", "<* testMethod=*> is no TestAB"},
        {"OSError", "[Errno 2] No file: '/tmp/tmpab_c/x.db'", "[Errno 2] No file: '*'"},
        {"OSError", "C:\\Users\\me\\AppData\\Local\\Temp\\tmpq is locked", "* is locked"},
        {"OSError", "no /usr/lib/python3.12/imp.py", "no /usr/lib/python3.12/imp.py"},
        {"OSError", "exit code 137 after 2.5s.", "exit code 137 after *s."},
        {"KeyError", "c56a4180-65aa-42ec-a945-5fd21dec0538 at deadbeef0123", "* at *"},
        {"AssertionError", "<A at 0x7f3a> != 0x10 != 2", "<A at *> != 0x10 != 2"},
        {"ValueError", "can't read 'a value so long that no two tests will ever have it in common' twice",
         "can't read '*' twice"},
        {"ValueError", "['one', 'two', 'three', ['four', 'five'], 'six', 'seven', 'eight'] is odd", "[*] is odd"},
        {"ImportError", "No module named 'a_package.with_a_name.that_is_longer.than_any_value.may_ever_be'",
         "No module named 'a_package.with_a_name.that_is_longer.than_any_value.may_ever_be'"},
    };
    struct draft draft = draft_new();
    struct buffer cause = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct tg_test *test = draft_failure(&draft, "test_x[1]", cases[i][0], cases[i][1]);
        test->classname = "m.TestA";
        ck_assert_str_eq(cause_text(&cause, test) + strlen(cases[i][0]) + strlen(": "), cases[i][2]);
    }
    cause_text(&cause, draft_failure(&draft, "a", "OSError", draft_repeated(&draft, "é ", 5000)));
    ck_assert_uint_lt(cause.length, 400);
    buffer_free(&cause);
    draft_free(&draft);
}
END_TEST

START_TEST(a_test_is_listed_once_for_its_envs)
{
    struct draft draft = draft_new();
    const char *const envs[] = {"py310", "py311", "py312", "py313", "docs"};
    for (size_t i = 0; i < COUNT_OF(envs); i++) {
        draft_run(&draft, runner_named("pytest"), TG_VERIFIED)->env = envs[i];
        if (i < 2)
            draft_failure(&draft, "a", "KeyError", "x");
        else if (i == 2)
            draft_test(&draft, TG_PASSED, "a");
        draft.run->unnamed = i == 3;
    }
    draft_run(&draft, runner_named("pytest"), TG_VERIFIED)->env = "py310";
    draft.run->source = "other.log";
    draft_failure(&draft, "a", "KeyError", "x");

    struct causes causes = causes_of_failures(draft.report);
    causes_fold_envs(&causes, draft.report);
    ck_assert_uint_eq(causes.tests, 2);
    ck_assert_pstr_eq(causes.items[0].first->envs, "fails in py310 and py311, not in py312 or py313");
    ck_assert_pstr_eq(causes.items[0].last->envs, "fails in py310");
    expect_groups(&draft, causes, "a a");
}
END_TEST

SUITE("causes", masks_what_varies_and_nothing_else, a_test_is_listed_once_for_its_envs,
      commonest_comes_first_then_report_order, ports_and_addresses_do_not_split_a_cause,
      assertions_need_the_same_text_or_place, an_unexpected_success_fails_only_under_unittest,
      skips_go_by_their_exact_reason)
