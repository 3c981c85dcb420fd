#include "analysis/diff.h"
#include "base/memory.h"
#include "draft.h"

struct reports {
    struct draft before;
    struct draft after;
};

static struct reports reports_new(void)
{
    struct reports reports = {draft_new(), draft_new()};
    reports.before.run->runner = reports.after.run->runner = runner_named("unittest");
    return reports;
}

static struct tg_test *add(struct draft *draft, enum tg_status status, const char *classname, const char *name)
{
    struct tg_test *test = draft_test(draft, status, name);
    test->classname = classname;
    test->name = name;
    return test;
}

/* `expected` names the changes in order, each followed by a blank. Frees the reports. */
static void expect(struct reports *reports, const char *expected)
{
    struct diff diff;
    struct buffer found = {0};
    ck_assert_int_eq(diff_make(&diff, reports->before.report, reports->after.report, reports->after.options), TG_OK);
    for (size_t i = 0; i < diff.count; i++)
        buffer_format(&found, "%s ", change_name(diff.changes[i].kind));
    ck_assert_str_eq(buffer_text(&found), expected);
    buffer_free(&found);
    diff_free(&diff);
    draft_free(&reports->before);
    draft_free(&reports->after);
}

START_TEST(classifies_each_pair_of_statuses)
{
    static const struct {
        enum tg_status before, after;
        const char *change;
    } cases[] = {{TG_PASSED, TG_PASSED, ""},
                 {TG_SKIPPED, TG_PASSED, ""},
                 {TG_SKIPPED, TG_XFAILED, ""},
                 {TG_SKIPPED, TG_ERRORED, "newly_failing "},
                 {TG_XFAILED, TG_XPASSED, "newly_failing "},
                 {TG_FAILED, TG_ERRORED, "still_failing "},
                 {TG_ERRORED, TG_PASSED, "fixed "},
                 {TG_FAILED, TG_SKIPPED, "newly_skipped "},
                 {TG_FAILED, TG_XFAILED, "newly_skipped "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct reports reports = reports_new();
        add(&reports.before, cases[i].before, "m.C", "t");
        add(&reports.after, cases[i].after, "m.C", "t");
        expect(&reports, cases[i].change);
    }
}
END_TEST

START_TEST(much_slower_takes_both_the_factor_and_the_margin)
{
    static const struct {
        double before, after;
        const char *change;
    } cases[] = {{1, 2, "much_slower "}, {0.01, 0.9, ""}, {10, 19, ""}, {UNKNOWN_TIME, 9, ""}, {1, UNKNOWN_TIME, ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct reports reports = reports_new();
        add(&reports.before, TG_PASSED, "m.C", "t")->duration = cases[i].before;
        add(&reports.after, TG_PASSED, "m.C", "t")->duration = cases[i].after;
        expect(&reports, cases[i].change);
    }
}
END_TEST

START_TEST(absence_proves_something_only_in_a_verified_run)
{
    static const char *const changes[STATE_COUNT] = {"vanished ", "not_seen ", "incomplete_run not_seen ", "not_seen "};
    for (enum tg_state state = TG_VERIFIED; state <= TG_UNVERIFIED; state++) {
        struct reports reports = reports_new();
        add(&reports.before, TG_FAILED, "m.C", "t");
        reports.after.run->state = state;
        expect(&reports, changes[state]);
    }
}
END_TEST

START_TEST(a_package_prefix_is_overlooked_only_where_that_is_unambiguous)
{
    static const char *const cases[][4] = {{"__main__.C", "p.m.C", NULL, "fixed "},
                                           {"m.C", "p.m.C", NULL, "fixed "},
                                           {"__main__.C", "p.m.C", "p.n.C", "added added vanished "},
                                           {"m.C", "pm.C", NULL, "added vanished "},
                                           {"m.C", "n.C", NULL, "added vanished "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct reports reports = reports_new();
        add(&reports.before, TG_FAILED, cases[i][0], "t");
        add(&reports.after, TG_PASSED, cases[i][1], "t");
        if (cases[i][2])
            add(&reports.after, TG_PASSED, cases[i][2], "t");
        expect(&reports, cases[i][3]);
    }
}
END_TEST

START_TEST(a_mismatch_that_declares_more_failures_is_a_regression)
{
    for (enum tg_state state = TG_VERIFIED; state <= TG_MISMATCH; state++) {
        struct reports reports = reports_new();
        add(&reports.before, TG_FAILED, "m.C", "t");
        add(&reports.after, TG_FAILED, "m.C", "t");
        reports.after.run->state = state;
        reports.after.run->declared = &(struct declared_count){"failures", 2};
        reports.after.run->declared_count = 1;
        expect(&reports, state == TG_MISMATCH ? "unnamed_failure still_failing " : "still_failing ");
    }
}
END_TEST

SUITE("diff", classifies_each_pair_of_statuses, much_slower_takes_both_the_factor_and_the_margin,
      absence_proves_something_only_in_a_verified_run, a_package_prefix_is_overlooked_only_where_that_is_unambiguous,
      a_mismatch_that_declares_more_failures_is_a_regression)
