#include "analysis/history.h"

#include "analysis/identity.h"
#include "analysis/listing.h"
#include "base/memory.h"

#include <stdlib.h>

tg_history *tg_history_new(void)
{
    return memory_new(1, sizeof(tg_history));
}

static struct track *known_track(struct tg_history *history, const struct tg_run *run, const struct tg_test *test)
{
    identity_key(&history->key, run, test);
    const size_t index = table_get(&history->by_key, buffer_span(&history->key));
    return index == NOT_FOUND ? NULL : &history->tracks[index];
}

/* Under the key that known_track has just failed to find. */
static struct track *new_track(struct tg_history *history, const struct tg_test *test)
{
    struct track *tracks = memory_grow(history->tracks, history->track_count, &history->track_capacity, sizeof *tracks);
    if (!tracks)
        return NULL;
    history->tracks = tracks;
    const struct span key = buffer_span(&history->key);
    char *copy = arena_new(&history->texts, key.length, 1);
    if (!copy)
        return NULL;
    table_put(&history->by_key, (struct span){memcpy(copy, key.start, key.length), key.length}, history->track_count);
    tracks[history->track_count] = (struct track){.id = arena_text(&history->texts, span_of(test->id)),
                                                  .classname = arena_text(&history->texts, span_of(test->classname)),
                                                  .name = arena_text(&history->texts, span_of(test->name))};
    return &tracks[history->track_count++];
}

static enum mark mark_of(const struct tg_run *run, const struct tg_test *test)
{
    if (test_is_red(run, test))
        return MARK_FAILED;
    if (test->status == TG_SKIPPED || test->status == TG_XFAILED)
        return MARK_SKIPPED;
    return test_is_flaky(test) ? MARK_FLAKY : MARK_PASSED;
}

/* Whole nanoseconds are what JSON Lines stores, so that a log and its report give the same figures. */
static void add_duration(struct track *track, double seconds)
{
    const double longest = 1e9;
    uint64_t *nanoseconds = memory_grow(track->nanoseconds, track->timed, &track->timed_capacity, sizeof *nanoseconds);
    if (!nanoseconds)
        return;
    track->nanoseconds = nanoseconds;
    nanoseconds[track->timed++] = ((uint64_t)((seconds < longest ? seconds : longest) * 2e9) + 1) / 2;
}

static void add_sample(struct track *track, size_t column, enum mark mark, const struct tg_test *test)
{
    struct sample *samples = memory_grow(track->samples, track->runs, &track->sample_capacity, sizeof *samples);
    if (!samples)
        return;
    track->samples = samples;
    samples[track->runs++] = (struct sample){column & ((1U << COLUMN_BITS) - 1), mark & 3U};
    track->last_status = test->status;
    track->failures += mark == MARK_FAILED;
    track->flaky_passes += mark == MARK_FLAKY;
    track->retries += test_retry_count(test);
    if (mark != MARK_SKIPPED) {
        const enum mark verdict = mark == MARK_FAILED ? MARK_FAILED : MARK_PASSED;
        track->flips += track->last_verdict != MARK_SKIPPED && track->last_verdict != verdict;
        track->last_verdict = verdict;
    }
    if (test->status != TG_SKIPPED && test->duration >= 0)
        add_duration(track, test->duration);
}

static bool repeats_a_test(struct tg_history *history, const struct tg_run *run)
{
    for (size_t t = 0; t < run->test_count; t++) {
        const struct track *track = known_track(history, run, run->tests[t]);
        if (track && track->runs && (size_t)track->samples[track->runs - 1].column + 1 == history->column_count)
            return true;
    }
    return false;
}

/* The column that `run` goes into, or NULL. Run numbers start again where a log follows one of the same name. */
static struct column *column_for(struct tg_history *history, const struct tg_run *run)
{
    struct column *last = history->column_count ? &history->columns[history->column_count - 1] : NULL;
    const bool same_log = last && run->number > history->last_run && strcmp(last->source, run->source) == 0;
    if (same_log && !repeats_a_test(history, run))
        return last;
    if (history->column_count >> COLUMN_BITS) {
        memory_note_failure();
        return NULL;
    }
    const char *const source = same_log ? last->source : arena_text(&history->texts, span_of(run->source));
    struct column *columns =
        memory_grow(history->columns, history->column_count, &history->column_capacity, sizeof *columns);
    if (!columns)
        return NULL;
    history->columns = columns;
    history->logs += !same_log;
    columns[history->column_count] = (struct column){source, run->number, run->started, false};
    return &columns[history->column_count++];
}

static void add_run(struct tg_history *history, const struct tg_run *run)
{
    struct column *column = column_for(history, run);
    if (!column)
        return;
    column->incomplete |= run->state == TG_INCOMPLETE;
    history->last_run = run->number;
    history->runs++;
    history->partial_runs += !run_names_all(run);
    for (size_t t = 0; t < run->test_count; t++) {
        const struct tg_test *test = run->tests[t];
        struct track *track = known_track(history, run, test);
        if (!track)
            track = new_track(history, test);
        if (track)
            add_sample(track, history->column_count - 1, mark_of(run, test), test);
    }
}

enum tg_error tg_history_add(tg_history *history, const tg_report *report)
{
    const size_t failures = memory_failures();
    for (size_t r = 0; r < report->runs.count; r++)
        add_run(history, report->runs.items[r]);
    return memory_failures() == failures ? TG_OK : TG_ERROR_MEMORY;
}

void tg_history_free(tg_history *history)
{
    if (!history)
        return;
    for (size_t i = 0; i < history->track_count; i++) {
        free(history->tracks[i].samples);
        free(history->tracks[i].nanoseconds);
    }
    free(history->tracks);
    free(history->columns);
    table_free(&history->by_key);
    arena_free(&history->texts);
    buffer_free(&history->key);
    free(history);
}
