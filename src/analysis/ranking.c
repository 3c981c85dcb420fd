#include "analysis/ranking.h"

#include "analysis/select.h"
#include "analysis/trend.h"
#include "base/memory.h"

#include <stdlib.h>

static void add_durations(struct ranked_test *test)
{
    const size_t count = test->track->timed;
    uint64_t *sorted = count ? memory_resize(NULL, count, sizeof *sorted) : NULL;
    if (!sorted)
        return;
    memcpy(sorted, test->track->nanoseconds, count * sizeof *sorted);
    test->median = sort_for_median(sorted, count);
    test->p95 = percentile_95(sorted, count);
    free(sorted);
}

static int flakier_first(const void *left, const void *right)
{
    const struct ranked_test *a = left;
    const struct ranked_test *b = right;
    if ((a->trend == TREND_FLAKY) != (b->trend == TREND_FLAKY))
        return a->trend == TREND_FLAKY ? -1 : 1;
    if ((a->trend == TREND_STEADY) != (b->trend == TREND_STEADY))
        return a->trend == TREND_STEADY ? 1 : -1;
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

/* A failure that is gone must not reach a list of failing tests. */
static enum tg_status status_to_select_by(const struct ranked_test *test)
{
    if (!status_is_bad(test->last_status) || test->failing)
        return test->last_status;
    return test->trend == TREND_FIXED ? TG_PASSED : TG_SKIPPED;
}

enum tg_error ranking_make(struct ranking *ranking, const struct tg_history *history, const tg_options *options)
{
    const size_t failures = memory_failures();
    *ranking = (struct ranking){history, memory_new(history->track_count, sizeof(struct ranked_test)), 0, 0, 0, 0};
    struct step_facts facts = step_facts_of(history);
    struct selector selector;
    selector_open(&selector, options);
    for (size_t i = 0; ranking->tests && facts.steps && i < history->track_count; i++) {
        const struct track *track = &history->tracks[i];
        struct ranked_test test = trend_of(track, &facts);
        ranking->flaky += test.trend == TREND_FLAKY;
        ranking->failing += test.failing;
        ranking->slower += test.is_slower;
        if (selector_accepts_env(&selector, track->env) &&
            selector_accepts(&selector, track->id, status_to_select_by(&test), test.trend == TREND_FLAKY) &&
            (!options->slowest || track->timed)) {
            add_durations(&test);
            ranking->tests[ranking->count++] = test;
        }
    }
    step_facts_free(&facts);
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
