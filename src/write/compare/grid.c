#include "write/compare/grid.h"

#include "write/compare/history_phrases.h"
#include "write/html/page.h"
#include "write/json.h"
#include "write/phrases.h"

static const unsigned char style[] = {
#include "write/compare/grid.css.inc"
};

static const unsigned char body[] = {
#include "write/compare/grid.html.inc"
};

static const unsigned char figures_script[] = {
#include "write/compare/grid_figures.js.inc"
};

static const unsigned char bars_script[] = {
#include "write/compare/grid_bars.js.inc"
};

static const unsigned char cell_script[] = {
#include "write/compare/grid_cell.js.inc"
};

static const unsigned char script[] = {
#include "write/compare/grid.js.inc"
};

static const unsigned char *const scripts[] = {figures_script, bars_script, cell_script, script, NULL};
static const struct page page = {"Test history", style, body, scripts};

/* A value for each column, as a JSON string in which equal neighbours are written once: "p*120,f,*3,p*9". A column
 * without a value has the empty one. The page of ten thousand steady runs is small, and the browser takes apart only
 * the strings that it needs. */
struct stretches {
    struct buffer *out;
    struct buffer value; /* of the open stretch */
    struct buffer next;  /* where the caller spells the next value */
    size_t length;       /* of the open stretch */
    size_t columns;      /* in all stretches */
};

static void end_stretch(struct stretches *row)
{
    if (!row->length)
        return;
    buffer_add(row->out, buffer_span(&row->value));
    if (row->length > 1) {
        buffer_add_byte(row->out, '*');
        buffer_add_count(row->out, row->length);
    }
    buffer_add_byte(row->out, ',');
    row->length = 0;
}

static void add_values(struct stretches *row, struct span value, size_t count)
{
    if (!count)
        return;
    if (!span_equal(value, buffer_span(&row->value))) {
        end_stretch(row);
        buffer_set(&row->value, value);
    }
    row->length += count;
    row->columns += count;
}

struct grid {
    const struct tg_history *history;
    const char *noun;
    struct stretches row;
    struct buffer scratch;
    struct buffer logs; /* as JSON, those that hold a failure and are not their column's `source` */
    struct table log_places;
};

static size_t place_of_log(struct grid *grid, const char *source)
{
    size_t *place = table_at(&grid->log_places, span_of(source));
    if (place && *place == NOT_FOUND) {
        *place = grid->log_places.count - 1;
        page_add_string(&grid->logs, phrase_place(&grid->scratch, source, 0));
        buffer_add_byte(&grid->logs, ',');
    }
    return place ? *place : 0;
}

/* Adds nothing if the entry has no such value. */
typedef void spell_fn(struct grid *grid, struct buffer *out, const struct track_entry *entry);

/* LETTER[:RETRIES[:MESSAGE:RUN:LINE[:LOG]]], where MESSAGE is empty if it was not kept. */
static void spell_result(struct grid *grid, struct buffer *out, const struct track_entry *entry)
{
    static const char letters[STATUS_COUNT] = {[TG_PASSED] = 'p',  [TG_FAILED] = 'f',  [TG_ERRORED] = 'e',
                                               [TG_SKIPPED] = 's', [TG_XFAILED] = 'x', [TG_XPASSED] = 'u'};
    const struct cell cell = entry->cell;
    if (cell.flaky)
        buffer_add_byte(out, 'r');
    else if (cell.red && cell.status == TG_XPASSED)
        buffer_add_byte(out, 'U');
    else if (!cell.red && status_is_bad(cell.status))
        buffer_add_byte(out, 'i');
    else
        buffer_add_byte(out, letters[cell.status]);
    if (cell.detailed) {
        buffer_add_byte(out, ':');
        buffer_add_count(out, entry->detail.retries);
    }
    if (!cell.red && !cell.flaky)
        return;
    buffer_add_byte(out, ':');
    if (entry->detail.message != NO_MESSAGE)
        buffer_add_count(out, entry->detail.message);
    buffer_format(out, ":%zu:%zu", entry->detail.run, entry->detail.line);
    if (strcmp(entry->detail.source, grid->history->columns[cell.column].source) != 0)
        buffer_format(out, ":%zu", place_of_log(grid, entry->detail.source));
}

static void spell_hundredths(struct grid *grid, struct buffer *out, const struct track_entry *entry)
{
    (void)grid;
    if (entry->cell.timed)
        buffer_add_count(out, (entry->nanoseconds + 5000000) / 10000000);
}

static void add_stretches(struct grid *grid, const struct track *track, spell_fn *spell)
{
    struct stretches *row = &grid->row;
    buffer_add_text(row->out, ",\"");
    row->columns = 0;
    struct track_reader reader = {.track = track};
    for (struct track_entry entry; track_read(&reader, &entry);) {
        add_values(row, NO_SPAN, entry.cell.column - row->columns);
        row->next.length = 0;
        spell(grid, &row->next, &entry);
        add_values(row, buffer_span(&row->next), 1);
    }
    end_stretch(row);
    page_close(row->out, "\"");
}

/* What the whole history says of the test, if anything. */
static void add_trend(struct grid *grid, const struct ranked_test *test)
{
    struct buffer *out = grid->row.out;
    if (test->flips)
        buffer_format(out, "\"flips\":%zu,", test->flips);
    if (test->is_slower) {
        const struct ranked_test only_slower = {.trend = TREND_SLOWER, .slowdown = test->slowdown};
        page_add_member(out, "slower", phrase_trend(&grid->scratch, grid->history, &only_slower, grid->noun));
        buffer_format(out, "\"slowerSince\":%zu,", test->slowdown.since);
    }
    if (test->trend == TREND_STEADY || test->trend == TREND_SLOWER)
        return;
    page_add_member(out, "trend", phrase_trend(&grid->scratch, grid->history, test, grid->noun));
    page_add_flag(out, trend_name(test->trend), true);
    page_add_flag(out, "failing", test->failing);
    if (trend_column(test) != NOT_FOUND)
        buffer_format(out, "\"since\":%zu,", trend_column(test));
}

/* [id (two items), results, hundredths of a second, median, p95, other facts], without the end that is unknown. */
static void add_test(struct grid *grid, const struct ranked_test *test, const char *previous_id)
{
    struct buffer *out = grid->row.out;
    const struct track *track = test->track;
    /* The id of a script's test says "__main__" where the classname has the module. */
    const bool id_has_class = strstr(track->id, "::") || !*track->classname || strstr(track->id, track->classname);
    const bool has_facts =
        !id_has_class || track->env || track->latest_message || test->flips || test->trend != TREND_STEADY;
    buffer_add_text(out, "\n[");
    page_add_id(out, track->id, previous_id);
    add_stretches(grid, track, spell_result);
    if (track->timed || has_facts) {
        add_stretches(grid, track, spell_hundredths);
        buffer_add_byte(out, ',');
        json_add_seconds(out, test->median);
        buffer_add_byte(out, ',');
        json_add_seconds(out, test->p95);
    }
    if (has_facts) {
        buffer_add_text(out, ",{");
        page_add_member(out, "classname", id_has_class ? NULL : track->classname);
        page_add_member(out, "env", track->env);
        page_add_member(out, "latestMessage", track->latest_message);
        add_trend(grid, test);
        page_close(out, "}");
    }
    buffer_add_text(out, "],");
}

static void add_column(struct grid *grid, size_t index)
{
    const struct column *column = &grid->history->columns[index];
    struct buffer *out = grid->row.out;
    buffer_format(out, "\n{\"run\":%zu,\"line\":%zu,\"logs\":%zu,\"runs\":%zu,\"failures\":%zu,", column->run,
                  column->line, column->logs, column->runs, column->failures);
    if (column->commit || column->build)
        page_add_member(out, "name", phrase_step(&grid->scratch, grid->history, index, grid->noun));
    page_add_member(out, "build", column->build);
    page_add_member(out, "commit", column->commit);
    page_add_member(out, "file", phrase_place(&grid->scratch, column->file, 0));
    page_add_member(out, "source", phrase_place(&grid->scratch, column->source, 0));
    page_add_member(out, "ending", column_ending_name(column->ending));
    page_add_member(out, "note", column->note);
    page_add_properties(out, (struct property_walk){column->properties, NULL});
    page_add_stamp(out, "started", column->started);
    page_close(out, "},");
}

void grid_write(struct writer *writer, const struct ranking *ranking)
{
    const struct tg_history *history = ranking->history;
    struct buffer *out = &writer->text;
    struct grid grid = {history, history_column_noun(history), .row.out = out};
    page_begin(writer, &page);
    buffer_add_byte(out, '{');
    page_add_member(out, "noun", grid.noun);
    page_add_member(out, "caveat", history_caveat(&grid.scratch, ranking));
    page_add_flag(out, "selection", ranking->count < history->track_count);
    page_add_flag(out, "slowest", writer->options->slowest);
    page_add_properties(out, (struct property_walk){NULL, writer->options->properties});
    buffer_add_text(out, "\"columns\":[");
    for (size_t i = 0; i < history->column_count; i++) {
        writer_drain(writer);
        add_column(&grid, i);
    }
    page_close(out, "],\n\"messages\":[");
    for (size_t i = 0; i < history->message_count; i++) {
        writer_drain(writer);
        page_add_string(out, history->messages[i]);
        buffer_add_byte(out, ',');
    }
    page_close(out, "],\n\"tests\":[");
    for (size_t i = 0; i < ranking->count; i++) {
        writer_drain(writer);
        add_test(&grid, &ranking->tests[i], i ? ranking->tests[i - 1].track->id : "");
    }
    page_close(out, "],\n\"logs\":[");
    buffer_add(out, buffer_span(&grid.logs));
    page_close(out, "]}");
    page_end(writer, &page);
    buffer_free(&grid.row.value);
    buffer_free(&grid.row.next);
    buffer_free(&grid.scratch);
    buffer_free(&grid.logs);
    table_free(&grid.log_places);
}
