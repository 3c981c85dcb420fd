#include "analysis/history.h"

#include "analysis/completeness.h"
#include "analysis/excerpt.h"
#include "analysis/history_steps.h"
#include "analysis/identity.h"
#include "base/memory.h"

#include <stdlib.h>

tg_history *tg_history_new(void)
{
    return memory_new(1, sizeof(tg_history));
}

/* Tracks */

static struct track *known_track(struct tg_history *history, const struct tg_run *run, const struct tg_test *test)
{
    identity_key(&history->scratch, run, test);
    const size_t index = table_get(&history->by_key, buffer_span(&history->scratch));
    return index == NOT_FOUND ? NULL : &history->tracks[index];
}

/* Under the key that known_track has just failed to find. */
static struct track *new_track(struct tg_history *history, const struct tg_run *run, const struct tg_test *test)
{
    struct track *tracks = memory_grow(history->tracks, history->track_count, &history->track_capacity, sizeof *tracks);
    if (!tracks)
        return NULL;
    history->tracks = tracks;
    const struct span key = buffer_span(&history->scratch);
    char *copy = arena_new(&history->texts, key.length, 1);
    if (!copy)
        return NULL;
    table_put(&history->by_key, (struct span){memcpy(copy, key.start, key.length), key.length}, history->track_count);
    tracks[history->track_count] = (struct track){.id = arena_text(&history->texts, span_of(test->id)),
                                                  .classname = arena_text(&history->texts, span_of(test->classname)),
                                                  .name = arena_text(&history->texts, span_of(test->name)),
                                                  .env = arena_text_or_null(&history->texts, span_of(run->env)),
                                                  .runner = run->runner,
                                                  .is_scope = identity_scope(&history->scratch, run, test)};
    return &tracks[history->track_count++];
}

static bool is_in_present_column(const struct tg_history *history, const struct track *track)
{
    return track && track->cell_count && track->cells[track->cell_count - 1].column == history->column;
}

/* Messages */

/* The exception and the message, with the further lines that the traceback gives it. */
static struct span whole_message(struct buffer *out, const struct tg_test *failed)
{
    history_short_message(out, failed->extra->exception, failed->extra->message);
    const struct excerpt excerpt = excerpt_of(failed);
    for (size_t i = 0; i < excerpt.comparison_count; i++) {
        buffer_add_byte(out, '\n');
        if (i == MOST_COMPARISON_LINES || out->length + excerpt.comparison[i].length > LONGEST_MESSAGE) {
            buffer_add_text(out, "\u2026");
            break;
        }
        buffer_add(out, excerpt.comparison[i]);
    }
    return buffer_span(out);
}

static uint32_t store_message(struct tg_history *history, struct track *track, const struct tg_test *failed)
{
    const struct span text = whole_message(&history->scratch, failed);
    free(track->latest_message);
    track->latest_message = NULL;
    const size_t known = table_get(&history->by_message, text);
    if (known != NOT_FOUND)
        return (uint32_t)known;
    if (history->message_bytes > MESSAGE_BUDGET) {
        track->latest_message = memory_new(text.length + 1, 1);
        if (track->latest_message)
            memcpy(track->latest_message, text.start, text.length);
        return NO_MESSAGE;
    }
    const char **messages =
        memory_grow(history->messages, history->message_count, &history->message_capacity, sizeof *messages);
    if (!messages)
        return NO_MESSAGE;
    history->messages = messages;
    history->message_bytes += text.length;
    messages[history->message_count] = arena_text(&history->texts, text);
    table_put(&history->by_message, span_of(messages[history->message_count]), history->message_count);
    return (uint32_t)history->message_count++;
}

/* Results */

/* The test itself if it is red, else the last attempt that failed before it passed, else NULL. */
static const struct tg_test *failed_attempt(const struct tg_run *run, const struct tg_test *test)
{
    if (test_is_red(run, test))
        return test;
    const struct tg_test *failed = NULL;
    for (const struct tg_test *attempt = test->extra->retry; attempt; attempt = attempt->extra->retry)
        failed = status_is_bad(attempt->status) ? attempt : failed;
    return test->status == TG_PASSED ? failed : NULL;
}

static struct cell cell_of(const struct tg_history *history, const struct tg_run *run, const struct tg_test *test)
{
    const struct tg_test *failed = failed_attempt(run, test);
    return (struct cell){.column = history->column & ((1U << COLUMN_BITS) - 1),
                         .status = test->status & 7U,
                         .red = failed == test,
                         .flaky = failed && failed != test,
                         .timed = test->status != TG_SKIPPED && test->duration >= 0,
                         .detailed = failed || test->extra->retry};
}

static struct track_entry entry_of(struct tg_history *history, struct track *track, const struct tg_run *run,
                                   const struct tg_test *test)
{
    const struct tg_test *failed = failed_attempt(run, test);
    struct track_entry entry = {.cell = cell_of(history, run, test)};
    /* Whole nanoseconds are what JSON Lines stores, so that a log and its report give the same figures. */
    const double longest = 1e9;
    if (entry.cell.timed)
        entry.nanoseconds = ((uint64_t)((test->duration < longest ? test->duration : longest) * 2e9) + 1) / 2;
    if (test->extra->retry)
        entry.detail.retries = (uint32_t)test_retry_count(test);
    if (failed) {
        entry.detail.message = store_message(history, track, failed);
        entry.detail.source = history->source;
        entry.detail.run = run->number;
        entry.detail.line = failed->line ? failed->line : test->line;
    }
    return entry;
}

static void add_result(struct tg_history *history, const struct tg_run *run, const struct tg_test *test)
{
    struct track *track = known_track(history, run, test);
    track = track ? track : new_track(history, run, test);
    if (!track)
        return;
    if (is_in_present_column(history, track)) {
        if (!cell_is_worse(cell_of(history, run, test), track->cells[track->cell_count - 1]))
            return;
        track_pop(track);
    }
    history->is_unordered |= track->cell_count && track->cells[track->cell_count - 1].column > history->column;
    track_push(track, entry_of(history, track, run, test));
}

/* A loop that hunts a flaky test leaves one log, whose runs are the only thing to compare. */
static bool starts_round(struct tg_history *history, const struct tg_run *run)
{
    if (history->logs != 1 || history->columns[0].build || run->is_retry || !history_continues_log(history, run))
        return false;
    for (size_t t = 0; t < run->test_count; t++)
        if (is_in_present_column(history, known_track(history, run, run->tests[t])))
            return true;
    return false;
}

static void add_run(struct tg_history *history, const struct tg_run *run)
{
    if (!history_place_run(history, run, starts_round(history, run)))
        return;
    history->runs++;
    history->partial_runs += !run_names_all(run);
    for (size_t t = 0; t < run->test_count; t++)
        add_result(history, run, run->tests[t]);
}

enum tg_error tg_history_add(tg_history *history, const tg_report *report)
{
    const size_t failures = memory_failures();
    const struct empty_log *empty = report->empty_logs;
    history_start_report(history, report);
    for (size_t r = 0; r <= report->runs.count; r++) {
        for (; empty && (empty->position <= r || r == report->runs.count); empty = empty->next)
            history_place_empty_log(history, empty);
        if (r < report->runs.count)
            add_run(history, report->runs.items[r]);
    }
    return memory_failures() == failures ? TG_OK : TG_ERROR_MEMORY;
}

void tg_history_free(tg_history *history)
{
    if (!history)
        return;
    for (size_t i = 0; i < history->track_count; i++)
        track_free(&history->tracks[i]);
    free(history->tracks);
    free(history->columns);
    free(history->messages);
    table_free(&history->by_key);
    table_free(&history->by_message);
    table_free(&history->by_build);
    arena_free(&history->texts);
    buffer_free(&history->scratch);
    free(history);
}
