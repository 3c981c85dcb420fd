/* Holding what was found against the closing lines, by the ways in which each runner of the family counts. */
#include "runners/unittest/unittest.h"

struct leftovers {
    size_t tests;         /* that only a section names, fixtures aside */
    size_t missing_words; /* sections whose result the progress does not show */
};

/* Among dots, tests that share an id are told apart by their tracebacks. */
static size_t test_for_section(struct unittest *unittest, size_t section, struct table *with_body, bool is_verbose)
{
    const struct span id = span_of(unittest->headings[section].named->id);
    const size_t known = builder_find(unittest->builder, id);
    if (is_verbose ||
        (known == NOT_FOUND && unittest->headings[section].next == NOT_FOUND &&
         !table_has(&unittest->waiting[unittest->builder->sections[section].status == TG_ERRORED], id)) ||
        !unittest_section_is_of_body(unittest, section))
        return known;
    const bool has_body = table_has(with_body, id);
    table_put(with_body, id, 0);
    return has_body ? NOT_FOUND : known;
}

/* The tracebacks agree with the closing counts whatever became of the progress lines, so they are no proof that those
 * are whole. A fixture's result may have no name, and then stands among those of some test. */
static struct leftovers give_leftovers(struct unittest *unittest, bool is_verbose)
{
    struct builder *builder = unittest->builder;
    const bool has_one_word = unittest->is_timed || unittest->is_absltest;
    struct leftovers leftovers = {0};
    struct table with_body = {0};
    for (size_t i = 0; i < builder->section_count; i++) {
        const struct section *section = &builder->sections[i];
        const struct heading *heading = &unittest->headings[i];
        if (section->test || !heading->named)
            continue;
        size_t index = test_for_section(unittest, i, &with_body, is_verbose);
        leftovers.tests += index == NOT_FOUND && !heading->is_fixture;
        if (index == NOT_FOUND && (index = builder_add(builder, heading->named)) == NOT_FOUND)
            break;
        struct tg_test *test = builder->tests[index];
        if (heading->is_fixture && unittest->spare_errors)
            unittest->spare_errors--;
        else
            leftovers.missing_words +=
                heading->is_fixture ? !has_one_word
                                    : !section->is_of_subtest || unittest->names_each_result || unittest->is_timed;
        /* What stood for its status so far was only the lack of a result. */
        if (test->extra->message && test != heading->named) {
            test->status = TG_PASSED;
            test_set_message(builder->assembly, test, NO_SPAN);
        }
        unittest_give_section(unittest, i, test);
    }
    table_free(&with_body);
    return leftovers;
}

/* A test that printed "skipped 'why'" and then ok has passed, if the count has no room for exactly those skips. */
static void weigh_later_oks(struct unittest *unittest)
{
    size_t doubted[STATUS_COUNT] = {0};
    for (size_t i = 0; i < unittest->doubt_count; i++)
        doubted[unittest->doubts[i].test->status] += unittest->doubts[i].kind == DOUBT_LATER_OK;
    for (enum tg_status status = TG_SKIPPED; status <= TG_XPASSED; status++) {
        if (unittest->found[status] - doubted[status] != unittest->counts.statuses[status])
            continue;
        unittest->found[status] -= doubted[status];
        for (const struct doubt *doubt = unittest->doubts;
             doubted[status] && doubt < unittest->doubts + unittest->doubt_count; doubt++) {
            if (doubt->kind == DOUBT_LATER_OK && doubt->test->status == status) {
                doubt->test->status = TG_PASSED;
                test_set_message(unittest->builder->assembly, doubt->test, NO_SPAN);
            }
        }
    }
}

/* A test whose "ok" is lost amid other text has passed, when the counts leave room for nothing else. */
static void weigh_missing_results(struct unittest *unittest, struct verification *verification)
{
    const bool all_agree = !verification->count;
    size_t counts[DOUBT_NO_SECTION + 1] = {0};
    for (size_t i = 0; unittest->is_report_whole && i < unittest->doubt_count; i++) {
        const struct doubt *doubt = &unittest->doubts[i];
        counts[doubt->kind] += doubt->test->extra->message != NULL;
        if (doubt->kind == DOUBT_OK_WITHIN && doubt->test->extra->message && all_agree) {
            doubt->test->status = TG_PASSED;
            test_set_message(unittest->builder->assembly, doubt->test, NO_SPAN);
        }
    }
    const size_t bad = counts_bad(&unittest->counts);
    verify_count(verification, "failures and errors", bad, bad + counts[DOUBT_NO_SECTION]);
    if (all_agree)
        verify_count(verification, "results", unittest->tests, unittest->tests - counts[DOUBT_NO_RESULT]);
}

static void compare_verbose(struct unittest *unittest, struct verification *verification)
{
    const size_t total = unittest->counts.tests;
    const size_t *declared = unittest->counts.statuses;
    size_t *found = unittest->found;
    weigh_later_oks(unittest);
    /* Python 3.12.1 does not count a test that a decorator skips. */
    const bool omits_skips =
        unittest->names_each_result && unittest->tests > total && unittest->tests - total <= unittest->skipped_tests;
    /* A runner that prints only a test's last result prints none for a skipped class. */
    if (unittest->is_timed && declared[TG_SKIPPED] > found[TG_SKIPPED]) {
        unittest->nameless_skips += declared[TG_SKIPPED] - found[TG_SKIPPED];
        found[TG_SKIPPED] = declared[TG_SKIPPED];
    }
    /* absltest shows an expected failure as a pass. */
    if (unittest->is_absltest && declared[TG_XFAILED] <= found[TG_PASSED])
        found[TG_XFAILED] = declared[TG_XFAILED];
    /* PyTorch's pass after a failed attempt is an unexpected success only where that attempt counts as a failure. */
    if (declared[TG_XPASSED] != found[TG_XPASSED])
        found[TG_XPASSED] += unittest->passes_set_aside;
    if (unittest->tests > total && !omits_skips)
        unittest->builder->run->doubt = "more tests are named than counted, so an earlier run may have died";
    verify_count(verification, "tests", total, omits_skips ? total : unittest->tests);
    verify_count(verification, "skipped", declared[TG_SKIPPED], found[TG_SKIPPED]);
    verify_count(verification, "expected failures", declared[TG_XFAILED], found[TG_XFAILED]);
    verify_count(verification, "unexpected successes", declared[TG_XPASSED], found[TG_XPASSED]);
    builder_add_unnamed(unittest->builder, NULL, TG_SKIPPED, unittest->nameless_skips);
}

static void compare_failures(struct unittest *unittest, struct verification *verification)
{
    const struct builder *builder = unittest->builder;
    size_t sections[STATUS_COUNT] = {0};
    for (size_t i = 0; i < builder->section_count; i++)
        sections[builder->sections[i].status]++;
    const size_t *found = builder->section_count ? sections : unittest->found;
    if (unittest->joins_failures && builder->section_count) {
        verify_count(verification, "failures", counts_bad(&unittest->counts), unittest->bad_sections);
    } else {
        verify_count(verification, "failures", unittest->counts.statuses[TG_FAILED], found[TG_FAILED]);
        verify_count(verification, "errors", unittest->counts.statuses[TG_ERRORED], found[TG_ERRORED]);
    }
}

void unittest_conclude(struct unittest *unittest)
{
    struct builder *builder = unittest->builder;
    const struct counts *counts = &unittest->counts;
    const bool is_verbose = builder->test_count;
    const struct leftovers leftovers = give_leftovers(unittest, is_verbose);
    /* Skipped classes are not among the tests, and show only if there is nothing else. */
    if (!is_verbose && counts->tests != NOT_FOUND && leftovers.tests <= counts->tests)
        builder->run->unnamed = counts->tests ? counts->tests - leftovers.tests : counts->statuses[TG_SKIPPED];
    builder->run->duration = counts->duration;
    if (unittest->has_outcome)
        builder_declare(builder, counts);
    if (!unittest->has_outcome || counts->tests == NOT_FOUND)
        return;

    struct verification verification = {0};
    if (is_verbose)
        compare_verbose(unittest, &verification);
    if (is_verbose ? !verification.count : leftovers.tests > counts->tests)
        verify_count(&verification, "tests", counts->tests, (is_verbose ? counts->tests : 0) + leftovers.tests);
    compare_failures(unittest, &verification);
    weigh_missing_results(unittest, &verification);
    if (is_verbose && !verification.count)
        verify_count(&verification, "failing results", builder->section_count,
                     builder->section_count - leftovers.missing_words);
    builder_conclude(builder, &verification);
}
