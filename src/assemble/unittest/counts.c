#include "assemble/counts.h"

#include "assemble/sections.h"
#include "assemble/unittest/family.h"

static bool has_outcome(const struct open_run *run)
{
    return run->closing && run->closing->counts.has_outcome;
}

/* A test that printed "skipped 'why'" and then ok has passed, if the count has no room for exactly those skips. */
static void weigh_later_oks(struct open_run *run)
{
    size_t sure[STATUS_COUNT] = {[TG_SKIPPED] = run->progress.leading_skips};
    bool has_doubt = false;
    for (size_t i = 0; i < run->from_progress; i++) {
        const struct execution *execution = &run->executions[i];
        const struct execution_extra *extra = execution_extra(execution);
        has_doubt |= extra->has_later_ok;
        sure[TG_SKIPPED] += extra->later_skips + (extra->has_later_ok ? 0 : extra->skips);
        sure[execution->good] += !extra->has_later_ok && execution->good != TG_SKIPPED;
    }
    for (size_t i = 0; has_doubt && has_outcome(run) && i < run->from_progress; i++) {
        struct execution *execution = &run->executions[i];
        if (execution_extra(execution)->has_later_ok &&
            sure[execution->good] == run->closing->counts.statuses[execution->good]) {
            execution->good = TG_PASSED;
            execution->extra->skips = 0;
            open_run_decide(run, execution->test->line, RULE("unittest.later-ok-stands"));
        }
    }
}

/* A nameless ERROR after a result is a fixture's, unless the next test is of the same class. */
static bool may_be_fixtures_error(const struct open_run *run, const struct execution *execution)
{
    return execution->kind != EXECUTION_FIXTURE && !execution->names_each_result &&
           !execution_extra(execution)->failures && execution->good_confidence == CONFIDENCE_ALONE &&
           (execution + 1 == run->executions + run->from_progress || !are_of_one_class(execution, execution + 1));
}

static void make_bad(struct open_run *run, struct tg_test *test, enum tg_status status, const char *message)
{
    test->status = status;
    if (!test->extra->details)
        test_set_message(run->assembly->arena, test, message);
}

/* For a test that no section names. If `sections_decide`, all the tracebacks are there, so no other test failed. */
static void decide_status(struct open_run *run, struct execution *execution, bool sections_decide)
{
    static const char no_result[] = "the log shows no result for this test";
    const struct execution_extra *extra = execution_extra(execution);
    struct tg_test *test = execution->test;
    const enum tg_status bad = extra->failures ? TG_FAILED : TG_ERRORED;
    const bool is_surely_good = execution->good_confidence >= execution->bad_confidence && execution->results &&
                                !execution->has_subtests &&
                                (!status_is_bad(execution->last) || may_be_fixtures_error(run, execution));
    if (sections_decide && !execution->good_confidence)
        unittest_claim_later_skips(run, execution);
    test->status = execution->good;

    if (execution->bad_confidence && (extra->is_set_aside || (!sections_decide && !is_surely_good))) {
        make_bad(run, test, bad, NULL);
    } else if (execution->bad_confidence == CONFIDENCE_ALONE && run->traits & TRAIT_COARSE_RESULTS) {
        make_bad(run, test, TG_XPASSED, NULL);
        open_run_decide(run, test->line, RULE("unittest.red-without-traceback"));
    } else if (!execution->good_confidence && sections_decide) {
        make_bad(run, test, execution->bad_confidence == CONFIDENCE_ALONE ? bad : TG_ERRORED, no_result);
        execution_edit(run->assembly->arena, execution)->is_undecided = true;
    } else if (!execution->good_confidence) {
        make_bad(run, test, execution->names_each_result ? TG_ERRORED : TG_FAILED,
                 execution->names_each_result ? no_result
                                              : "the log shows no result for this test, as when its subtests fail");
    } else if (test->status == TG_PASSED) {
        test_set_message(run->assembly->arena, test, NULL);
    }
}

void unittest_decide_statuses(struct open_run *run)
{
    const bool sections_decide =
        has_outcome(run) && unittest_sections_counted(run, &run->closing->counts) == counts_bad(&run->closing->counts);
    weigh_later_oks(run);
    for (size_t i = 0; i < run->execution_count; i++) {
        struct execution *execution = &run->executions[i];
        if (execution_extra(execution)->has_section)
            execution->test->status = execution->extra->reported;
        else
            decide_status(run, execution, sections_decide);
    }
}

struct tally {
    size_t tests;
    size_t statuses[STATUS_COUNT];
    size_t skipped_tests;
    size_t nameless_skips;
    size_t passes;
    size_t successes_set_aside;
    size_t only_in_sections;
};

static struct tally tally_of(const struct open_run *run)
{
    struct tally tally = {.statuses = {[TG_FAILED] = run->bad_sections[SECTION_FAILURE],
                                       [TG_ERRORED] = run->bad_sections[SECTION_ERROR],
                                       [TG_SKIPPED] = run->progress.leading_skips},
                          .nameless_skips = run->progress.leading_skips};
    for (size_t i = 0; i < run->from_progress; i++) {
        const struct execution *execution = &run->executions[i];
        const struct execution_extra *extra = execution_extra(execution);
        const enum tg_status status = execution->test->status;
        tally.tests += execution->kind != EXECUTION_FIXTURE;
        tally.skipped_tests += status == TG_SKIPPED && execution->kind != EXECUTION_FIXTURE;
        tally.statuses[TG_SKIPPED] += extra->skips + extra->later_skips;
        tally.nameless_skips += extra->later_skips;
        tally.successes_set_aside += extra->is_set_aside && !status_is_bad(status);
        tally.passes += status == TG_PASSED;
        if (extra->is_set_aside)
            tally.statuses[status_is_bad(status) ? TG_XFAILED : TG_XPASSED]++;
        else if (status == TG_XFAILED || status == TG_XPASSED)
            tally.statuses[status]++;
        else if (execution->good == TG_XFAILED || execution->good == TG_XPASSED)
            tally.statuses[execution->good]++;
        if (!run->section_count && !extra->is_set_aside && status_is_bad(status)) {
            tally.statuses[TG_FAILED] += extra->failures;
            tally.statuses[TG_ERRORED] += extra->errors;
        }
    }
    for (size_t i = run->from_progress; i < run->execution_count; i++)
        tally.only_in_sections += run->executions[i].kind != EXECUTION_FIXTURE;
    return tally;
}

/* Where a runner's count is known to differ from what it prints, takes its count for that one. */
static void allow(struct open_run *run, bool applies, size_t *found, size_t declared, const char *rule)
{
    if (applies && *found != declared) {
        *found = declared;
        open_run_decide(run, run->closing->counts.line, rule);
    }
}

static void compare_verbose(struct open_run *run, struct tally *tally, struct verification *verification)
{
    const struct counts *counts = &run->closing->counts;
    const size_t *declared = counts->statuses;
    size_t *found = tally->statuses;
    /* Python 3.12.1 does not count a test that a decorator skips. */
    allow(run,
          tally->tests > counts->tests && tally->tests - counts->tests <= tally->skipped_tests &&
              run->traits & TRAIT_NAMES_EACH_RESULT,
          &tally->tests, counts->tests, RULE("counts.skips-left-out"));
    /* A runner that prints only a test's last result prints none for a skipped class. */
    const bool hides_skips = run->progress.is_timed && declared[TG_SKIPPED] > found[TG_SKIPPED];
    tally->nameless_skips += hides_skips ? declared[TG_SKIPPED] - found[TG_SKIPPED] : 0;
    allow(run, hides_skips, &found[TG_SKIPPED], declared[TG_SKIPPED], RULE("counts.skips-not-printed"));
    allow(run, run->traits & TRAIT_COARSE_RESULTS && declared[TG_XFAILED] <= tally->passes, &found[TG_XFAILED],
          declared[TG_XFAILED], RULE("counts.expected-failure-shown-as-pass"));
    /* A pass after a failed attempt is an unexpected success only where that attempt is counted as a failure. */
    allow(run, declared[TG_XPASSED] + tally->successes_set_aside == found[TG_XPASSED], &found[TG_XPASSED],
          declared[TG_XPASSED], RULE("counts.retried-pass-is-a-pass"));
    if (counts->tests != NOT_FOUND)
        verify_count(verification, "tests", counts->tests, tally->tests);
    verify_count(verification, "skipped", declared[TG_SKIPPED], found[TG_SKIPPED]);
    verify_count(verification, "expected failures", declared[TG_XFAILED], found[TG_XFAILED]);
    verify_count(verification, "unexpected successes", declared[TG_XPASSED], found[TG_XPASSED]);
    /* A traceback whose test is missing from the progress lines. */
    if (!verification->count)
        verify_count(verification, "tests", tally->tests, tally->tests + tally->only_in_sections);
}

/* A test whose "ok" is lost amid other text has passed, when the counts leave room for nothing else. */
static void pass_undecided(struct open_run *run, struct verification *verification)
{
    const bool all_agree = !verification->count;
    size_t contradicted = 0;
    size_t without_result = 0;
    for (size_t i = 0; i < run->from_progress; i++) {
        const struct execution *execution = &run->executions[i];
        if (!execution_extra(execution)->is_undecided)
            continue;
        if (execution->bad_confidence == CONFIDENCE_ALONE) {
            contradicted++;
        } else if (!execution->extra->has_ok_within) {
            without_result++;
        } else if (all_agree) {
            execution->test->status = TG_PASSED;
            test_set_message(run->assembly->arena, execution->test, NULL);
            open_run_decide(run, execution->test->line, RULE("counts.ok-amid-output-stands"));
        }
    }
    const size_t declared = counts_bad(&run->closing->counts);
    verify_count(verification, "failures and errors", declared, declared + contradicted);
    if (all_agree)
        verify_count(verification, "results", run->from_progress, run->from_progress - without_result);
}

bool unittest_compare(struct open_run *run, struct tg_run *result, struct verification *verification)
{
    const struct counts *counts = &run->closing->counts;
    struct tally tally = tally_of(run);
    if (counts->tests == NOT_FOUND)
        return false;
    if (run->from_progress) {
        compare_verbose(run, &tally, verification);
        result->unnamed = tally.nameless_skips;
    } else if (tally.only_in_sections > counts->tests) {
        verify_count(verification, "tests", counts->tests, tally.only_in_sections);
    } else {
        /* Skipped classes are not among the tests, and show only if there is nothing else. */
        result->unnamed = counts->tests ? counts->tests - tally.only_in_sections + run->progress.leading_skips
                                        : counts->statuses[TG_SKIPPED];
    }
    if (counts->joins_failures && run->section_count) {
        verify_count(verification, "failures", counts_bad(counts), unittest_sections_counted(run, counts));
    } else {
        verify_count(verification, "failures", counts->statuses[TG_FAILED], tally.statuses[TG_FAILED]);
        verify_count(verification, "errors", counts->statuses[TG_ERRORED], tally.statuses[TG_ERRORED]);
    }
    pass_undecided(run, verification);
    if (run->from_progress && !verification->count)
        unittest_compare_sections(run, verification);
    return true;
}
