#include "runners/unittest/settle.h"

#include "base/memory.h"
#include "model/verify.h"
#include "runners/crash.h"
#include "runners/unittest/description.h"
#include "runners/unittest/entry.h"
#include "runners/unittest/roster.h"
#include "runners/unittest/tracebacks.h"
#include "runners/unittest/unittest.h"

#include <stdlib.h>

/* The runner counts events, not tests: each failing subtest, fixture and cleanup is one. */
struct tally {
    size_t executions;
    size_t counts[STATUS_COUNT];
    size_t skipped_tests;
    size_t nameless_skips;
    size_t undecided; /* tests that printed no verdict and have no traceback */
    size_t vague_passes;
    size_t successes_set_aside;
    bool has_repeated_names;
};

struct settling {
    struct gleaning *gleaning;
    struct evidence *evidence;
    const struct closing *closing;
    struct tally tally;
    bool blocks_decide; /* all the tracebacks are there, so no other test failed */
};

/* A nameless ERROR after a verdict is a fixture's, unless the next test is of the same class. */
static bool may_be_fixtures_error(const struct evidence *evidence, size_t index)
{
    const struct entry *entry = &evidence->entries[index];
    return entry->kind != ENTRY_FIXTURE && !entry->repeats_name && !entry->fail_lines && entry->fit == FIT_WHOLE &&
           (index + 1 == evidence->entry_count || !span_equal(test_owner(entry->test), test_owner(entry[1].test)));
}

static void make_bad(struct tg_test *test, enum tg_status status, const char *message)
{
    test->status = status;
    test_edit(NULL, test)->message = test->extra->details ? test->extra->message : message;
}

/* For a test that no block names. */
static void decide_status(struct settling *settling, size_t index)
{
    struct entry *entry = &settling->evidence->entries[index];
    struct tg_test *test = entry->test;
    const enum tg_status bad = entry->fail_lines ? TG_FAILED : TG_ERRORED;
    const bool is_surely_calm =
        entry->fit >= entry->bad_fit && entry->verdicts && !entry->has_subtests &&
        (!status_is_bad(entry->last_verdict) || may_be_fixtures_error(settling->evidence, index));
    if (settling->blocks_decide && entry->fit == FIT_NONE)
        entry_claim_later_verdicts(entry);

    if (entry->bad_fit != FIT_NONE && (entry->is_set_aside || (!settling->blocks_decide && !is_surely_calm))) {
        make_bad(test, bad, NULL);
    } else if (entry->bad_fit == FIT_WHOLE && entry->is_vague) {
        make_bad(test, TG_XPASSED, NULL);
    } else if (entry->fit == FIT_NONE && settling->blocks_decide) {
        make_bad(test, entry->bad_fit == FIT_WHOLE ? bad : TG_ERRORED, "the log shows no verdict for this test");
        entry->is_undecided = true;
        settling->tally.undecided++;
    } else if (entry->fit == FIT_NONE) {
        make_bad(test, entry->repeats_name ? TG_ERRORED : TG_FAILED,
                 entry->repeats_name ? "the log shows no verdict for this test"
                                     : "the log shows no verdict for this test, as when its subtests fail");
    } else if (test->status == TG_PASSED) {
        test_edit(NULL, test)->message = NULL;
    }
}

static void count_entry(struct settling *settling, const struct entry *entry)
{
    struct tally *tally = &settling->tally;
    const enum tg_status status = entry->test->status;
    tally->executions += entry->kind != ENTRY_FIXTURE;
    tally->skipped_tests += status == TG_SKIPPED && entry->kind != ENTRY_FIXTURE;
    tally->counts[TG_SKIPPED] += entry->skips + entry->later_skips;
    tally->nameless_skips += entry->later_skips;
    tally->successes_set_aside += entry->is_set_aside && !status_is_bad(status);
    tally->has_repeated_names |= entry->repeats_name;
    tally->vague_passes += entry->is_vague && status == TG_PASSED;
    if (entry->is_set_aside)
        tally->counts[status_is_bad(status) ? TG_XFAILED : TG_XPASSED]++;
    else if (status == TG_XFAILED || status == TG_XPASSED)
        tally->counts[status]++;
    else if (entry->calm == TG_XFAILED || entry->calm == TG_XPASSED)
        tally->counts[entry->calm]++;
    if (!settling->evidence->block_count && !entry->is_set_aside && status_is_bad(status)) {
        tally->counts[TG_FAILED] += entry->fail_lines;
        tally->counts[TG_ERRORED] += entry->error_lines;
    }
}

/* A test that printed "skipped 'why'" and then ok has passed, if the count has no room for exactly those skips. */
static void weigh_calm_verdicts(const struct settling *settling)
{
    const struct evidence *evidence = settling->evidence;
    size_t sure[STATUS_COUNT] = {[TG_SKIPPED] = evidence->leading_skips};
    bool has_doubt = false;
    for (size_t i = 0; i < evidence->entry_count; i++) {
        struct entry *entry = &evidence->entries[i];
        entry->calm = entry->test->status;
        has_doubt |= entry->has_later_ok;
        sure[TG_SKIPPED] += entry->later_skips + (entry->has_later_ok ? 0 : entry->skips);
        sure[entry->test->status] += !entry->has_later_ok && entry->test->status != TG_SKIPPED;
    }
    for (size_t i = 0; has_doubt && i < evidence->entry_count; i++) {
        struct entry *entry = &evidence->entries[i];
        const enum tg_status status = entry->test->status;
        if (entry->has_later_ok && settling->closing->has_result && sure[status] == settling->closing->counts[status]) {
            entry->test->status = entry->calm = TG_PASSED;
            entry->skips = 0;
        }
    }
}

static void count_blocks(struct settling *settling)
{
    const struct evidence *evidence = settling->evidence;
    size_t *const counts = settling->tally.counts;
    for (size_t i = 0; i < evidence->block_count; i++)
        if (!evidence->blocks[i].is_nested && status_is_bad(evidence->blocks[i].test->status))
            counts[evidence->blocks[i].test->status]++;
    settling->blocks_decide =
        settling->closing->has_result && counts[TG_FAILED] + counts[TG_ERRORED] == closing_bad_count(settling->closing);
}

static void verify_verbose(struct settling *settling, struct tg_run *run, struct verification *verification)
{
    const struct closing *closing = settling->closing;
    struct tally *tally = &settling->tally;

    /* Python 3.12.1 does not count a test that a decorator skips. */
    const size_t uncounted = tally->executions - closing->tests;
    if (tally->executions > closing->tests && uncounted <= tally->skipped_tests && tally->has_repeated_names)
        tally->executions = closing->tests;
    /* xmlrunner prints nothing for a skipped class, and only the last of a test's skips. */
    if (settling->evidence->is_timed && closing->counts[TG_SKIPPED] > tally->counts[TG_SKIPPED]) {
        tally->nameless_skips += closing->counts[TG_SKIPPED] - tally->counts[TG_SKIPPED];
        tally->counts[TG_SKIPPED] = closing->counts[TG_SKIPPED];
    }
    if (closing->counts[TG_XFAILED] <= tally->vague_passes && tally->vague_passes)
        tally->counts[TG_XFAILED] = closing->counts[TG_XFAILED];
    /* PyTorch turns a later success into an unexpected one only in its report-only mode. */
    if (closing->counts[TG_XPASSED] + tally->successes_set_aside == tally->counts[TG_XPASSED])
        tally->counts[TG_XPASSED] = closing->counts[TG_XPASSED];
    run->unnamed = tally->nameless_skips;
    verify_count(verification, "tests", closing->tests, tally->executions);
    verify_count(verification, "skipped", closing->counts[TG_SKIPPED], tally->counts[TG_SKIPPED]);
    verify_count(verification, "expected failures", closing->counts[TG_XFAILED], tally->counts[TG_XFAILED]);
    verify_count(verification, "unexpected successes", closing->counts[TG_XPASSED], tally->counts[TG_XPASSED]);
}

/* When the counts leave room for nothing else, a test whose verdict was garbled has passed. */
static void pass_undecided(const struct settling *settling, struct verification *verification)
{
    size_t contradicted = 0;
    for (size_t i = 0; settling->tally.undecided && i < settling->evidence->entry_count; i++) {
        const struct entry *entry = &settling->evidence->entries[i];
        if (entry->is_undecided && entry->bad_fit == FIT_WHOLE) {
            contradicted++;
        } else if (entry->is_undecided && !verification->count) {
            entry->test->status = TG_PASSED;
            test_edit(NULL, entry->test)->message = NULL;
        }
    }
    const size_t declared = closing_bad_count(settling->closing);
    verify_count(verification, "failures and errors", declared, declared + contradicted);
}

static void verify(struct settling *settling, struct tg_run *run, size_t tests_in_blocks)
{
    const struct closing *closing = settling->closing;
    const struct tally *tally = &settling->tally;
    struct verification verification = {0};
    if (settling->evidence->entry_count) {
        verify_verbose(settling, run, &verification);
        /* A traceback whose test is missing from the progress lines. */
        if (!verification.count)
            verify_count(&verification, "tests", closing->tests, closing->tests + tests_in_blocks);
    } else if (tests_in_blocks > closing->tests) {
        verify_count(&verification, "tests", closing->tests, tests_in_blocks);
    } else {
        /* Skipped classes are not among the tests, and show only if there is nothing else. */
        run->unnamed = closing->tests ? closing->tests - tests_in_blocks + settling->evidence->leading_skips
                                      : closing->counts[TG_SKIPPED];
    }
    verify_count(&verification, "failures", closing->counts[TG_FAILED], tally->counts[TG_FAILED]);
    verify_count(&verification, "errors", closing->counts[TG_ERRORED], tally->counts[TG_ERRORED]);
    pass_undecided(settling, &verification);
    verify_conclude(&verification, run, closing->line, settling->gleaning->arena);
    run->declared = closing->declared;
    run->declared_count = closing->declared_count;
    run->declared_failure = closing->failed;
}

/* A verdict amid other text may be the test's own output, so the last test needs a whole one to have ended. */
static void conclude_without_closing(const struct settling *settling, struct tg_run *run, struct span last_words)
{
    const struct evidence *evidence = settling->evidence;
    const struct entry *last = evidence->entry_count ? &evidence->entries[evidence->entry_count - 1] : NULL;
    const bool was_running = last && !evidence->block_count && !settling->closing->line;
    const struct span cause = was_running ? crash_cause(last_words) : NO_SPAN;
    const bool in_subtests = last && last->has_subtests && !last->is_vague && cause.length;
    const bool is_unsure = last && last->may_quote_ok && last->verdicts == 1 && last->last_verdict == TG_PASSED;
    if (was_running && (!entry_has_whole_verdict(last) || in_subtests || is_unsure)) {
        const struct span text = entry_has_whole_verdict(last) ? last_words : span_of(last->test->extra->output);
        crash_blame(settling->gleaning, last->test, text, unittest_runner.harness);
        crash_conclude(settling->gleaning, run, last->test, crash_cause(text));
    } else if (cause.length) {
        crash_conclude(settling->gleaning, run, NULL, cause);
    } else {
        run->note = settling->closing->line ? "no OK or FAILED line follows the count of tests"
                                            : "the log has no closing counts for this run";
        run->unnamed = settling->tally.nameless_skips;
    }
}

/* An attempt that PyTorch retried joins the record of the next. */
static void list_tests(const struct settling *settling, struct tg_run *run)
{
    const struct evidence *evidence = settling->evidence;
    struct tg_test *first_attempt = NULL;
    struct tg_test **next_attempt = &first_attempt;
    for (size_t i = 0; i < evidence->entry_count; i++) {
        const struct entry *entry = &evidence->entries[i];
        if (entry->is_retried && i + 1 < evidence->entry_count && strcmp(entry->test->id, entry[1].test->id) == 0) {
            *next_attempt = entry->test;
            next_attempt = &test_edit(NULL, entry->test)->retry;
            continue;
        }
        test_edit(NULL, entry->test)->retry = first_attempt;
        run->tests[run->test_count++] = entry->test;
        first_attempt = NULL;
        next_attempt = &first_attempt;
    }
}

static size_t first_line(const struct evidence *evidence, const struct closing *closing)
{
    if (evidence->entry_count)
        return evidence->entries[0].test->line;
    return evidence->block_count ? evidence->blocks[0].test->line : closing->line;
}

static void fill_run(struct settling *settling, struct tg_run *run, struct block **others, struct span last_words)
{
    struct evidence *evidence = settling->evidence;
    count_blocks(settling);
    weigh_calm_verdicts(settling);
    const size_t other_count = tracebacks_land(settling->gleaning, evidence, others);
    settling->tally.nameless_skips = settling->tally.counts[TG_SKIPPED] = evidence->leading_skips;
    for (size_t i = 0; i < evidence->entry_count; i++) {
        const struct entry *entry = &evidence->entries[i];
        if (!entry->has_block)
            decide_status(settling, i);
        count_entry(settling, entry);
    }
    list_tests(settling, run);
    size_t tests_in_blocks = 0;
    for (size_t i = 0; i < other_count; i++) {
        run->tests[run->test_count++] = others[i]->test;
        tests_in_blocks += !others[i]->is_fixture;
    }
    if (settling->closing->has_result)
        verify(settling, run, tests_in_blocks);
    else
        conclude_without_closing(settling, run, last_words);
}

struct tg_run *unittest_settle(struct gleaning *gleaning, struct evidence *evidence, const struct closing *closing,
                               struct span last_words)
{
    roster_settle(evidence, closing);
    if (!evidence->entry_count && !evidence->block_count && !closing->line)
        return NULL;
    struct tg_run *run =
        run_new(gleaning->arena, runner_named("unittest"), gleaning->source, first_line(evidence, closing));
    struct block **others = memory_new(evidence->block_count, sizeof(struct block *));
    if (run)
        run->tests =
            arena_new(gleaning->arena, evidence->entry_count + evidence->block_count, sizeof(struct tg_test *));
    if (!run || !run->tests || !others) {
        free(others);
        return NULL;
    }
    run->name = evidence->module;
    run->duration = closing->line ? closing->duration : UNKNOWN_TIME;
    fill_run(&(struct settling){.gleaning = gleaning, .evidence = evidence, .closing = closing}, run, others,
             last_words);
    free(others);
    for (size_t i = 0; i < run->test_count; i++) {
        test_classify(gleaning, run->tests[i], run->name);
        gleaning_apply_capture(gleaning, run, run->tests[i]);
    }
    stopwatch_judge(&evidence->watch, run);
    return run;
}
