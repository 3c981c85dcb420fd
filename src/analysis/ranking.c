#include "analysis/ranking.h"

#include "analysis/select.h"
#include "base/memory.h"

#include <stdlib.h>

/* What the figures of every test need to know of the columns. */
struct column_facts {
    size_t *unnamed_before; /* for each column, how many earlier ones have unnamed tests */
    size_t last_finished;
};

static struct column_facts facts_of(const struct tg_history *history)
{
    struct column_facts facts = {memory_new(history->column_count + 1, sizeof(size_t)), 0};
    for (size_t i = 0; facts.unnamed_before && i < history->column_count; i++) {
        facts.unnamed_before[i + 1] = facts.unnamed_before[i] + history->columns[i].has_unnamed;
        if (history->columns[i].ending == COLUMN_FINISHED)
            facts.last_finished = i;
    }
    return facts;
}

static struct ranked_test figures_of(const struct track *track, const struct column_facts *facts)
{
    struct ranked_test test = {.track = track, .runs = track->cell_count, .median = UNKNOWN_TIME, .p95 = UNKNOWN_TIME};
    bool judged = false;
    for (size_t i = 0; i < track->cell_count; i++) {
        const struct cell cell = track->cells[i];
        test.last_status = cell.status;
        test.failures += cell.red;
        test.flaky_passes += cell.flaky;
        if (cell.status == TG_SKIPPED || cell.status == TG_XFAILED)
            continue;
        const bool flipped = judged && cell.red != test.failing;
        /* Between two failures it may have passed as a dot. */
        const bool broken_off =
            judged && cell.red && facts->unnamed_before[cell.column] > facts->unnamed_before[test.until + 1];
        test.flips += flipped;
        if (!judged || flipped || broken_off)
            test.since = cell.column;
        test.until = cell.column;
        test.failing = cell.red;
        judged = true;
    }
    for (size_t i = 0; i < track->detail_count; i++)
        test.retries += track->details[i].retries;
    test.outdated = test.until < facts->last_finished;
    /* One flip alone is a break or a fix. */
    if (test.flips > 1 || test.flaky_passes)
        test.trend = TREND_FLAKY;
    else if (test.failures)
        test.trend = test.failing ? TREND_BROKEN : TREND_FIXED;
    return test;
}

static int shorter_first(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* The 95th percentile is by nearest rank, so it is always a duration that was seen. */
static void add_durations(struct ranked_test *test)
{
    const size_t count = test->track->timed;
    uint64_t *sorted = count ? memory_resize(NULL, count, sizeof *sorted) : NULL;
    if (!sorted)
        return;
    memcpy(sorted, test->track->nanoseconds, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, shorter_first);
    const uint64_t middles = sorted[(count - 1) / 2] + sorted[count / 2];
    const uint64_t high = sorted[count - count / 20 - 1];
    test->median = (double)middles / 2e9;
    test->p95 = (double)high / 1e9;
    free(sorted);
}

static int flakier_first(const void *left, const void *right)
{
    const struct ranked_test *a = left;
    const struct ranked_test *b = right;
    if ((a->trend == TREND_FLAKY) != (b->trend == TREND_FLAKY))
        return a->trend == TREND_FLAKY ? -1 : 1;
    if (a->flips + a->flaky_passes != b->flips + b->flaky_passes)
        return a->flips + a->flaky_passes > b->flips + b->flaky_passes ? -1 : 1;
    if (a->failures != b->failures)
        return a->failures > b->failures ? -1 : 1;
    const int order = strcmp(a->track->id, b->track->id);
    return order ? order : (a->track > b->track) - (a->track < b->track);
}

static int slower_first(const void *left, const void *right)
{
    const struct ranked_test *a = left;
    const struct ranked_test *b = right;
    if (a->median != b->median)
        return a->median > b->median ? -1 : 1;
    return flakier_first(left, right);
}

enum tg_error ranking_make(struct ranking *ranking, const struct tg_history *history, const tg_options *options)
{
    const size_t failures = memory_failures();
    *ranking = (struct ranking){history, memory_new(history->track_count, sizeof(struct ranked_test)), 0, 0, 0};
    const struct column_facts facts = facts_of(history);
    struct selector selector;
    selector_open(&selector, options);
    for (size_t i = 0; ranking->tests && facts.unnamed_before && i < history->track_count; i++) {
        const struct track *track = &history->tracks[i];
        struct ranked_test test = figures_of(track, &facts);
        ranking->flaky += test.trend == TREND_FLAKY;
        ranking->failing += test.failing;
        if (selector_accepts_env(&selector, track->env) &&
            selector_accepts(&selector, track->id, test.last_status, test.trend == TREND_FLAKY) &&
            (!options->slowest || track->timed)) {
            add_durations(&test);
            ranking->tests[ranking->count++] = test;
        }
    }
    free(facts.unnamed_before);
    if (ranking->tests)
        qsort(ranking->tests, ranking->count, sizeof *ranking->tests, options->slowest ? slower_first : flakier_first);
    if (options->slowest && ranking->count > options->slowest)
        ranking->count = options->slowest;
    const enum tg_error error = selector_close(&selector);
    return memory_failures() == failures ? error : TG_ERROR_MEMORY;
}

void ranking_free(struct ranking *ranking)
{
    free(ranking->tests);
    *ranking = (struct ranking){0};
}
