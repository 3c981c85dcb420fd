#include "analysis/history_steps.h"

#include "analysis/verdict.h"
#include "base/memory.h"
#include "base/path_order.h"
#include "model/properties.h"

#include <stdlib.h>

struct span history_short_message(struct buffer *scratch, const char *label, const char *message)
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

/* Of the runs and logs with the worst ending, the first speaks for the column. */
static void join_columns(struct column *column, const struct column *later)
{
    column->logs += later->logs;
    column->runs += later->runs;
    column->has_unnamed |= later->has_unnamed;
    column->is_cut_short |= later->is_cut_short;
    if (later->started >= 0 && (column->started < 0 || later->started < column->started))
        column->started = later->started;
    if (later->ending > column->ending) {
        column->ending = later->ending;
        column->note = later->note;
        column->source = later->source;
        column->run = later->run;
        column->line = later->line;
    }
}

/* The first log's runs were compared with each other only for want of a second log. */
static void make_first_log_one_column(struct tg_history *history)
{
    size_t *to_the_first = memory_new(history->column_count, sizeof *to_the_first);
    if (!to_the_first)
        return;
    for (size_t i = 0; i < history->track_count; i++)
        track_reorder(&history->tracks[i], to_the_first);
    for (size_t i = 1; i < history->column_count; i++)
        join_columns(&history->columns[0], &history->columns[i]);
    history->column_count = 1;
    free(to_the_first);
}

/* Some CI systems number the builds of each branch apart. */
static struct span build_key(struct buffer *key, const char *build, const char *branch)
{
    key->length = 0;
    buffer_format(key, "%s\n%s", build, branch ? branch : "");
    return buffer_span(key);
}

static void file_by_build(struct tg_history *history, size_t index)
{
    const struct column *column = &history->columns[index];
    if (!column->build)
        return;
    struct span key = build_key(&history->scratch, column->build, column->branch);
    if (!table_has(&history->by_build, key))
        key = span_of(arena_text(&history->texts, key));
    table_put(&history->by_build, key, index);
}

static bool add_column(struct tg_history *history, struct column column)
{
    if (history->column_count >> COLUMN_BITS) {
        memory_note_failure();
        return false;
    }
    struct column *columns =
        memory_grow(history->columns, history->column_count, &history->column_capacity, sizeof *columns);
    if (!columns)
        return false;
    history->columns = columns;
    const struct property *property = column.properties;
    column.properties = NULL;
    for (struct property **end = &column.properties; property; property = property->next)
        end = properties_add(end, span_of(property->key), span_of(property->value), &history->texts);
    column.commit = properties_find(column.properties, "commit");
    column.build = properties_find(column.properties, "build");
    column.branch = properties_find(column.properties, "branch");
    column.stored_in = arena_text_or_null(&history->texts, span_of(column.stored_in));
    column.file = column.source;
    column.input = history->input;
    if (history->archive)
        column.member = column.stored_in ? column.stored_in : column.source;
    history->column = history->column_count++;
    columns[history->column] = column;
    file_by_build(history, history->column);
    return true;
}

/* `first` tells of the log's first run, and only borrows its source, its report and its properties. */
static bool start_log(struct tg_history *history, struct column first)
{
    if (history->logs == 1 && history->column_count > 1)
        make_first_log_one_column(history);
    first.source = arena_text(&history->texts, span_of(first.source));
    first.logs = 1;
    const char *const build = properties_find(first.properties, "build");
    const char *const branch = properties_find(first.properties, "branch");
    const size_t index = build ? table_get(&history->by_build, build_key(&history->scratch, build, branch)) : NOT_FOUND;
    if (index != NOT_FOUND)
        join_columns(&history->columns[history->column = index], &first);
    else if (!add_column(history, first))
        return false;
    history->source = first.source;
    history->logs++;
    return true;
}

static void set_ending(struct tg_history *history, struct column *column, const struct verdict *verdict,
                       const char *env)
{
    const char *note = verdict->doubt;
    if (verdict->fault > FAULT_UNPROVEN) {
        column->ending = verdict->fault == FAULT_DIED ? COLUMN_DIED : COLUMN_FAILED;
        note = verdict->reason;
    } else if (note) {
        column->ending = COLUMN_UNKNOWN;
    }
    column->is_cut_short = verdict->fault == FAULT_UNPROVEN;
    if (note)
        column->note = arena_text(&history->texts, history_short_message(&history->scratch, env, note));
}

void history_start_report(struct tg_history *history, const struct tg_report *report)
{
    if (report->archive && span_is(span_of(history->archive), report->archive))
        return;
    history->archive = arena_text_or_null(&history->texts, span_of(report->archive));
    history->input++;
}

/* Run numbers start again where a log follows one of the same name. */
bool history_continues_log(const struct tg_history *history, const struct tg_run *run)
{
    return history->source && run->number > history->last_run && strcmp(history->source, run->source) == 0;
}

bool history_place_run(struct tg_history *history, const struct tg_run *run, bool starts_round)
{
    struct column column = {.properties = run->properties,
                            .stored_in = run->stored_in,
                            .source = run->source,
                            .run = run->number,
                            .line = run->line,
                            .runs = 1,
                            .started = run->started,
                            .ending = COLUMN_FINISHED,
                            .has_unnamed = run->unnamed > 0};
    const struct verdict verdict = verdict_of_run(NULL, run);
    set_ending(history, &column, &verdict, run->env);
    const bool is_same_log = history_continues_log(history, run);
    history->last_run = run->number;
    if (!is_same_log)
        return start_log(history, column);
    column.source = history->source;
    if (starts_round)
        return add_column(history, column);
    join_columns(&history->columns[history->column], &column);
    return true;
}

bool history_place_empty_log(struct tg_history *history, const struct empty_log *log)
{
    struct column column = {.properties = log->properties,
                            .stored_in = log->stored_in,
                            .source = log->source,
                            .line = log->failure ? log->failure->line : 0,
                            .started = UNKNOWN_TIME};
    const struct verdict verdict = verdict_of_empty_log(log);
    set_ending(history, &column, &verdict, NULL);
    history->last_run = SIZE_MAX;
    return start_log(history, column);
}

struct numbered_column {
    struct column column;
    size_t number;
    size_t index;
};

/* An archive stores its members in whatever order its folder listed them. */
static int by_number_and_name(const void *left, const void *right)
{
    const struct numbered_column *a = left;
    const struct numbered_column *b = right;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    if (a->column.input != b->column.input)
        return a->column.input < b->column.input ? -1 : 1;
    const int order = a->column.member && b->column.member ? path_order(a->column.member, b->column.member) : 0;
    if (order)
        return order;
    return a->index < b->index ? -1 : 1;
}

static bool read_build_number(const struct column *column, size_t *number)
{
    struct span build = span_of(column->build);
    return span_take_count(&build, number) && !build.length;
}

/* A shell lists build 100 before build 99. If every column has a number for its build, that gives their order. Sets
 * where each went, and returns whether any moved. */
static bool sort_columns(struct tg_history *history, size_t *places)
{
    const size_t count = history->column_count;
    bool has_numbers = true;
    for (size_t i = 0; i < count; i++) {
        size_t number = 0;
        has_numbers = has_numbers && read_build_number(&history->columns[i], &number);
        places[i] = i;
    }
    struct numbered_column *sorted = memory_new(count, sizeof *sorted);
    if (!sorted)
        return false;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = (struct numbered_column){history->columns[i], 0, i};
        if (has_numbers)
            read_build_number(&history->columns[i], &sorted[i].number);
    }
    qsort(sorted, count, sizeof *sorted, by_number_and_name);
    bool has_moved = false;
    for (size_t i = 0; i < count; i++) {
        history->columns[i] = sorted[i].column;
        places[sorted[i].index] = i;
        has_moved |= sorted[i].index != i;
        file_by_build(history, i);
    }
    free(sorted);
    return has_moved;
}

static bool shares_report(const struct tg_history *history, size_t index, size_t other)
{
    return other < history->column_count &&
           span_equal(span_of(history->columns[index].stored_in), span_of(history->columns[other].stored_in));
}

/* Every build's log may be called ci.log, or have come from a pipe; and one report may hold the logs of many. */
static void name_file(struct tg_history *history, size_t index)
{
    struct column *column = &history->columns[index];
    const bool is_shared = shares_report(history, index, index - 1) || shares_report(history, index, index + 1);
    if (column->stored_in && strcmp(column->stored_in, "-") != 0 && (!is_shared || strcmp(column->source, "-") == 0))
        column->file = column->stored_in;
    else if (column->file == column->stored_in)
        column->file = column->source;
}

void history_settle(struct tg_history *history)
{
    size_t *places = history->column_count ? memory_new(history->column_count, sizeof *places) : NULL;
    if (!places)
        return;
    history->is_unordered |= sort_columns(history, places);
    history->column = places[history->column];
    for (size_t i = 0; i < history->column_count; i++) {
        history->columns[i].failures = 0;
        name_file(history, i);
    }
    for (size_t i = 0; i < history->track_count; i++) {
        struct track *track = &history->tracks[i];
        if (history->is_unordered)
            track_reorder(track, places);
        for (size_t c = 0; c < track->cell_count; c++)
            if (track->cells[c].red && track->cells[c].column < history->column_count)
                history->columns[track->cells[c].column].failures++;
    }
    history->is_unordered = false;
    free(places);
}
