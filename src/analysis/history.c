#include "analysis/history.h"

#include "analysis/completeness.h"
#include "analysis/identity.h"
#include "analysis/verdict.h"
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
                                                  .env = arena_text_or_null(&history->texts, span_of(run->env))};
    return &tracks[history->track_count++];
}

static bool is_in_last_column(const struct tg_history *history, const struct track *track)
{
    return track && track->cell_count &&
           (size_t)track->cells[track->cell_count - 1].column + 1 == history->column_count;
}

/* Messages */

/* Lends "KeyError: 'x'", cut to length. Either part may be NULL. */
static struct span short_message(struct buffer *scratch, const char *label, const char *message)
{
    buffer_set(scratch, span_of(label));
    if (scratch->length && message && *message)
        buffer_add_text(scratch, ": ");
    buffer_add_text(scratch, message);
    if (scratch->length > LONGEST_MESSAGE) {
        scratch->length = span_head_utf8(buffer_span(scratch), LONGEST_MESSAGE).length;
        buffer_add_text(scratch, "\u2026");
    }
    return buffer_span(scratch);
}

static uint32_t store_message(struct tg_history *history, struct track *track, const struct tg_test *failed)
{
    const struct span text = short_message(&history->scratch, failed->extra->exception, failed->extra->message);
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

static struct track_entry entry_of(struct tg_history *history, struct track *track, const struct tg_run *run,
                                   const struct tg_test *test)
{
    const struct tg_test *failed = failed_attempt(run, test);
    struct track_entry entry = {.cell = {.column = (history->column_count - 1) & ((1U << COLUMN_BITS) - 1),
                                         .status = test->status & 7U,
                                         .red = failed == test,
                                         .flaky = failed && failed != test,
                                         .timed = test->status != TG_SKIPPED && test->duration >= 0,
                                         .detailed = failed || test->extra->retry}};
    /* Whole nanoseconds are what JSON Lines stores, so that a log and its report give the same figures. */
    const double longest = 1e9;
    if (entry.cell.timed)
        entry.nanoseconds = ((uint64_t)((test->duration < longest ? test->duration : longest) * 2e9) + 1) / 2;
    if (test->extra->retry)
        entry.detail.retries = (uint32_t)test_retry_count(test);
    if (failed) {
        entry.detail.message = store_message(history, track, failed);
        entry.detail.run = run->number;
        entry.detail.line = failed->line ? failed->line : test->line;
    }
    return entry;
}

/* The later result counts, and the earlier becomes one of its attempts. */
static struct track_entry as_retry(struct track_entry earlier, struct track_entry later)
{
    const uint32_t retries = earlier.detail.retries + 1 + later.detail.retries;
    if (!later.cell.red && !later.cell.flaky && (earlier.cell.red || earlier.cell.flaky)) {
        later.cell.flaky = later.cell.status == TG_PASSED;
        later.detail = earlier.detail;
    }
    later.cell.column = earlier.cell.column;
    later.cell.detailed = true;
    later.detail.retries = retries;
    return later;
}

static void push(struct tg_history *history, struct track *track, struct track_entry entry)
{
    if (track_push(track, entry))
        history->columns[entry.cell.column].failures += entry.cell.red;
}

static struct track_entry pop(struct tg_history *history, struct track *track)
{
    const struct track_entry entry = track_pop(track);
    history->columns[entry.cell.column].failures -= entry.cell.red;
    return entry;
}

static bool is_worse(const struct tg_run *run, const struct tg_test *test, struct cell than)
{
    if (test_is_red(run, test) != than.red)
        return !than.red;
    return status_worse(than.status, test->status) != than.status || (test_is_flaky(test) && !than.flaky);
}

static void add_result(struct tg_history *history, const struct tg_run *run, const struct tg_test *test)
{
    struct track *track = known_track(history, run, test);
    track = track ? track : new_track(history, run, test);
    if (!track)
        return;
    if (!is_in_last_column(history, track)) {
        push(history, track, entry_of(history, track, run, test));
    } else if (track->latest_run != history->runs) {
        const struct track_entry earlier = pop(history, track);
        push(history, track, as_retry(earlier, entry_of(history, track, run, test)));
    } else if (is_worse(run, test, track->cells[track->cell_count - 1])) {
        /* Two tests of one run have the same name. */
        pop(history, track);
        push(history, track, entry_of(history, track, run, test));
    }
    track->latest_run = history->runs;
}

/* Columns */

/* The first run that died or failed speaks for its column. */
static void join_columns(struct column *column, const struct column *later)
{
    column->runs += later->runs;
    column->has_unnamed |= later->has_unnamed;
    if (column->ending == COLUMN_FINISHED && later->ending != COLUMN_FINISHED) {
        column->ending = later->ending;
        column->note = later->note;
        column->run = later->run;
        column->line = later->line;
    }
}

/* The first log's runs were compared with each other only for want of a second log. */
static void make_first_log_one_column(struct tg_history *history)
{
    for (size_t i = 0; i < history->track_count; i++) {
        struct track *track = &history->tracks[i];
        if (!track->cell_count)
            continue;
        struct track_entry entry = pop(history, track);
        while (track->cell_count)
            entry = as_retry(pop(history, track), entry);
        entry.cell.column = 0;
        push(history, track, entry);
    }
    for (size_t i = 1; i < history->column_count; i++)
        join_columns(&history->columns[0], &history->columns[i]);
    history->column_count = 1;
}

static bool add_column(struct tg_history *history, struct column column, bool same_log)
{
    if (!same_log && history->logs == 1 && history->column_count > 1)
        make_first_log_one_column(history);
    if (history->column_count >> COLUMN_BITS) {
        memory_note_failure();
        return false;
    }
    struct column *columns =
        memory_grow(history->columns, history->column_count, &history->column_capacity, sizeof *columns);
    if (!columns)
        return false;
    history->columns = columns;
    column.source = same_log ? columns[0].source : arena_text(&history->texts, span_of(column.source));
    columns[history->column_count++] = column;
    history->logs += !same_log;
    return true;
}

/* Its source is only borrowed. */
static struct column column_of(struct tg_history *history, const struct tg_run *run)
{
    struct column column = {.source = run->source,
                            .run = run->number,
                            .line = run->line,
                            .runs = 1,
                            .started = run->started,
                            .has_unnamed = run->unnamed > 0};
    const char *note = run_hidden_failure(run);
    if (run->state == TG_INCOMPLETE || note) {
        column.ending = run->state == TG_INCOMPLETE ? COLUMN_DIED : COLUMN_FAILED;
        column.note =
            arena_text_or_null(&history->texts, short_message(&history->scratch, run->env, note ? note : run->note));
    }
    return column;
}

static bool repeats_a_test(struct tg_history *history, const struct tg_run *run)
{
    for (size_t t = 0; t < run->test_count; t++)
        if (is_in_last_column(history, known_track(history, run, run->tests[t])))
            return true;
    return false;
}

static void add_run(struct tg_history *history, const struct tg_run *run)
{
    /* Run numbers start again where a log follows one of the same name. */
    const size_t last = history->column_count - 1;
    const bool same_log = history->column_count && history->columns[last].runs && run->number > history->last_run &&
                          strcmp(history->columns[last].source, run->source) == 0;
    const struct column column = column_of(history, run);
    if (same_log && (history->logs > 1 || !repeats_a_test(history, run)))
        join_columns(&history->columns[last], &column);
    else if (!add_column(history, column, same_log))
        return;
    history->last_run = run->number;
    history->runs++;
    history->partial_runs += !run_names_all(run);
    for (size_t t = 0; t < run->test_count; t++)
        add_result(history, run, run->tests[t]);
}

enum tg_error tg_history_add(tg_history *history, const tg_report *report)
{
    const size_t failures = memory_failures();
    const struct empty_log *empty = report->empty_logs;
    for (size_t r = 0; r <= report->runs.count; r++) {
        for (; empty && (empty->position <= r || r == report->runs.count); empty = empty->next)
            add_column(history,
                       (struct column){.source = empty->source, .started = UNKNOWN_TIME, .ending = COLUMN_EMPTY},
                       false);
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
    arena_free(&history->texts);
    buffer_free(&history->scratch);
    free(history);
}
