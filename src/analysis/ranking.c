#include "analysis/ranking.h"

#include "analysis/select.h"
#include "base/memory.h"

#include <stdlib.h>

bool track_is_flaky(const struct track *track)
{
    return track->flips > 1 || track->flaky_passes;
}

static int shorter_first(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* The 95th percentile is by nearest rank, so it is always a duration that was seen. */
static struct standing standing_of(const struct track *track)
{
    struct standing standing = {track, UNKNOWN_TIME, UNKNOWN_TIME};
    const size_t count = track->timed;
    uint64_t *sorted = count ? memory_resize(NULL, count, sizeof *sorted) : NULL;
    if (!sorted)
        return standing;
    memcpy(sorted, track->nanoseconds, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, shorter_first);
    const uint64_t middles = sorted[(count - 1) / 2] + sorted[count / 2];
    const uint64_t high = sorted[count - count / 20 - 1];
    standing.median = (double)middles / 2e9;
    standing.p95 = (double)high / 1e9;
    free(sorted);
    return standing;
}

static int flakier_first(const void *left, const void *right)
{
    const struct track *a = ((const struct standing *)left)->track;
    const struct track *b = ((const struct standing *)right)->track;
    if (track_is_flaky(a) != track_is_flaky(b))
        return track_is_flaky(a) ? -1 : 1;
    if (a->flips + a->flaky_passes != b->flips + b->flaky_passes)
        return a->flips + a->flaky_passes > b->flips + b->flaky_passes ? -1 : 1;
    if (a->failures != b->failures)
        return a->failures > b->failures ? -1 : 1;
    const int order = strcmp(a->id, b->id);
    return order ? order : (a > b) - (a < b);
}

static int slower_first(const void *left, const void *right)
{
    const struct standing *a = left;
    const struct standing *b = right;
    if (a->median != b->median)
        return a->median > b->median ? -1 : 1;
    return flakier_first(left, right);
}

enum tg_error ranking_make(struct ranking *ranking, const struct tg_history *history, const tg_options *options)
{
    const size_t failures = memory_failures();
    *ranking = (struct ranking){history, memory_new(history->track_count, sizeof(struct standing)), 0, 0, 0};
    if (!ranking->standings)
        return TG_ERROR_MEMORY;
    struct selector selector;
    selector_open(&selector, options);
    for (size_t i = 0; i < history->track_count; i++) {
        const struct track *track = &history->tracks[i];
        ranking->flaky += track_is_flaky(track);
        ranking->failing += track->last_verdict == MARK_FAILED;
        if (selector_accepts(&selector, track->id, track->last_status, track_is_flaky(track)) &&
            (!options->slowest || track->timed))
            ranking->standings[ranking->count++] = standing_of(track);
    }
    qsort(ranking->standings, ranking->count, sizeof(struct standing), options->slowest ? slower_first : flakier_first);
    if (options->slowest && ranking->count > options->slowest)
        ranking->count = options->slowest;
    const enum tg_error error = selector_close(&selector);
    return memory_failures() == failures ? error : TG_ERROR_MEMORY;
}

void ranking_free(struct ranking *ranking)
{
    free(ranking->standings);
    *ranking = (struct ranking){0};
}
