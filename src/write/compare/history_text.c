#include "write/compare/history_text.h"

#include "base/memory.h"
#include "write/compare/history_phrases.h"
#include "write/markdown_text.h"
#include "write/phrases.h"
#include "write/size_limit.h"
#include "write/terminal.h"

#include <stdlib.h>

enum figure {
    FIGURE_RUNS,
    FIGURE_FAILURES,
    FIGURE_FLIPS,
    FIGURE_RETRIES,
    FIGURE_LAST,
    FIGURE_MEDIAN,
    FIGURE_P95,
    FIGURE_TREND,
    FIGURE_COUNT
};

enum { GAP = 2, LONGEST_CELL = 300, MOST_KEY_LINES = 10 };

static const char *const headings[FIGURE_COUNT] = {"Runs", "Failures", "Flips", "Retries",
                                                   "Last", "Median",   "p95",   "Trend"};

struct history_table {
    struct writer *writer;
    const struct ranking *ranking;
    const char *noun;
    struct buffer scratch;
};

static const char *phrase_count(struct buffer *scratch, size_t count)
{
    scratch->length = 0;
    buffer_add_count(scratch, count);
    return buffer_text(scratch);
}

/* The heading, for a NULL test. */
static const char *figure_of(struct history_table *table, const struct ranked_test *test, enum figure figure)
{
    if (!test)
        return headings[figure];
    switch (figure) {
    case FIGURE_RUNS:
        return phrase_count(&table->scratch, test->runs);
    case FIGURE_FAILURES:
        return phrase_count(&table->scratch, test->failures);
    case FIGURE_FLIPS:
        return phrase_count(&table->scratch, test->flips);
    case FIGURE_RETRIES:
        return phrase_count(&table->scratch, test->retries);
    case FIGURE_LAST:
        return status_name(test->last_status);
    case FIGURE_TREND:
        return phrase_trend(&table->scratch, table->ranking->history, test, table->noun);
    default:
        break;
    }
    const double seconds = figure == FIGURE_MEDIAN ? test->median : test->p95;
    return seconds < 0 ? "-" : phrase_seconds(&table->scratch, seconds);
}

/* The key under the table: which log each column is that a trend names, and the columns that did not finish. */
struct key {
    size_t columns[MOST_KEY_LINES]; /* the latest first */
    size_t count;
    size_t unfinished_left_out;
};

static struct key key_of(const struct ranking *ranking)
{
    const struct tg_history *history = ranking->history;
    struct key key = {0};
    bool *named = memory_new(history->column_count, sizeof *named);
    if (!named)
        return key;
    for (size_t i = 0; i < ranking->count; i++)
        if (trend_column(&ranking->tests[i]) != NOT_FOUND)
            named[trend_column(&ranking->tests[i])] = true;
    for (size_t i = history->column_count; i-- > 0;) {
        const bool finished = history->columns[i].ending == COLUMN_FINISHED;
        if (key.count == MOST_KEY_LINES)
            key.unfinished_left_out += !finished;
        else if (named[i] || !finished)
            key.columns[key.count++] = i;
    }
    free(named);
    return key;
}

/* "5.log", "5.log: no test run", "5.log:12: the run did not finish", "42-1.jsonl and 1 more, build 42" */
static const char *phrase_column(struct history_table *table, size_t index)
{
    const struct tg_history *history = table->ranking->history;
    const struct column *column = &history->columns[index];
    const bool has_line = column->file == column->source && (column->note || history->logs == 1);
    phrase_place(&table->scratch, column->file, has_line ? column->line : 0);
    if (column->logs > 1)
        buffer_format(&table->scratch, " and %zu more", column->logs - 1);
    if (column->commit && column->build)
        buffer_format(&table->scratch, ", build %s", column->build);
    if (column->branch)
        buffer_format(&table->scratch, ", on %s", column->branch);
    if (column->ending != COLUMN_FINISHED)
        buffer_format(&table->scratch, ": %s", column->note ? column->note : column_ending_name(column->ending));
    return buffer_text(&table->scratch);
}

static const char *phrase_left_out(struct history_table *table, const struct key *key)
{
    table->scratch.length = 0;
    buffer_format(&table->scratch, "%zu earlier %s%s died, failed outside the tests, are in doubt, or had no test run.",
                  key->unfinished_left_out, table->noun, plural(key->unfinished_left_out));
    return buffer_text(&table->scratch);
}

/* The terminal */

static enum tint tint_of(const struct ranked_test *test, enum figure figure)
{
    static const enum tint trends[] = {[TREND_FLAKY] = TINT_YELLOW,
                                       [TREND_BROKEN] = TINT_RED,
                                       [TREND_FIXED] = TINT_GREEN,
                                       [TREND_GONE] = TINT_DIM,
                                       [TREND_SLOWER] = TINT_CYAN};
    if (!test)
        return TINT_BOLD;
    if (figure == FIGURE_TREND)
        return trends[test->trend];
    return figure == FIGURE_LAST && test->failing ? TINT_RED : TINT_NONE;
}

static void add_terminal_row(struct terminal *terminal, struct history_table *table, const struct ranked_test *test,
                             const size_t widths[FIGURE_COUNT])
{
    size_t column = 0;
    for (enum figure figure = FIGURE_RUNS; figure < FIGURE_COUNT; figure++) {
        const char *const text = figure_of(table, test, figure);
        if (!widths[figure])
            continue;
        const bool is_number = figure != FIGURE_LAST && figure != FIGURE_TREND;
        terminal_pad(terminal, is_number ? column + widths[figure] - strlen(text) : column);
        terminal_add(terminal, tint_of(test, figure), text);
        column += widths[figure] + GAP;
    }
    terminal_pad(terminal, column);
    buffer_set(&table->scratch, span_of(test ? test->track->id : "Test"));
    if (test && test->track->env)
        buffer_format(&table->scratch, " in %s", test->track->env);
    terminal_add_within(terminal, test ? TINT_NONE : TINT_BOLD, buffer_text(&table->scratch), ANY_WIDTH);
    terminal_end_line(terminal);
}

static void add_terminal_table(struct terminal *terminal, struct history_table *table)
{
    enum { ROOM_FOR_ID = 24 };
    const struct ranking *ranking = table->ranking;
    size_t widths[FIGURE_COUNT];
    size_t total = ROOM_FOR_ID;
    for (enum figure figure = FIGURE_RUNS; figure < FIGURE_COUNT; figure++) {
        widths[figure] = strlen(headings[figure]);
        for (size_t i = 0; i < ranking->count; i++) {
            const size_t width = strlen(figure_of(table, &ranking->tests[i], figure));
            widths[figure] = width > widths[figure] ? width : widths[figure];
        }
        total += widths[figure] + GAP;
    }
    /* A narrow terminal gives up figures, and not the name of the test. */
    static const enum figure dispensable[] = {FIGURE_P95, FIGURE_RETRIES, FIGURE_LAST, FIGURE_FLIPS, FIGURE_MEDIAN};
    for (size_t i = 0; i < COUNT_OF(dispensable) && total > terminal_room(terminal, 0); i++) {
        total -= widths[dispensable[i]] + GAP;
        widths[dispensable[i]] = 0;
    }
    add_terminal_row(terminal, table, NULL, widths);
    for (size_t i = 0; i < ranking->count; i++)
        add_terminal_row(terminal, table, &ranking->tests[i], widths);
    terminal_end_line(terminal);
}

static void add_terminal_line(struct terminal *terminal, enum tint tint, const char *text)
{
    terminal_add_wrapped(terminal, tint, text, GAP, SIZE_MAX);
    terminal_end_line(terminal);
}

static void add_terminal_key(struct terminal *terminal, struct history_table *table)
{
    const struct key key = key_of(table->ranking);
    if (key.unfinished_left_out)
        add_terminal_line(terminal, TINT_YELLOW, phrase_left_out(table, &key));
    for (size_t i = key.count; i-- > 0;) {
        const size_t index = key.columns[i];
        const enum tint tint =
            table->ranking->history->columns[index].ending == COLUMN_FINISHED ? TINT_DIM : TINT_YELLOW;
        phrase_step(&table->scratch, table->ranking->history, index, table->noun);
        buffer_add_text(&table->scratch, " is ");
        terminal_add(terminal, tint, buffer_text(&table->scratch));
        add_terminal_line(terminal, tint, phrase_column(table, index));
    }
    if (key.count)
        terminal_end_line(terminal);
}

void history_write_summary(struct writer *writer, const struct ranking *ranking)
{
    struct terminal terminal = {.writer = writer};
    struct history_table table = {.writer = writer, .ranking = ranking, .noun = history_column_noun(ranking->history)};
    if (ranking->count)
        add_terminal_table(&terminal, &table);
    add_terminal_key(&terminal, &table);
    add_terminal_line(&terminal, TINT_BOLD, history_tally(&table.scratch, ranking));
    const char *const caveat = history_caveat(&table.scratch, ranking);
    if (caveat)
        add_terminal_line(&terminal, TINT_YELLOW, caveat);
    buffer_free(&table.scratch);
}

/* Markdown */

static void add_markdown_row(struct buffer *out, struct history_table *table, const struct ranked_test *test)
{
    buffer_add_text(out, "| ");
    if (test)
        markdown_add_code(out, test->track->id, LONGEST_CELL);
    else
        buffer_add_text(out, "Test");
    if (test && test->track->env) {
        buffer_add_text(out, " in ");
        markdown_add_code(out, test->track->env, LONGEST_CELL);
    }
    for (enum figure figure = FIGURE_RUNS; figure < FIGURE_COUNT; figure++) {
        buffer_add_text(out, " | ");
        if (figure == FIGURE_TREND)
            markdown_add_text(out, figure_of(table, test, figure), LONGEST_CELL);
        else
            buffer_add_text(out, figure_of(table, test, figure));
    }
    buffer_add_text(out, " |\n");
}

static void add_markdown_key(struct buffer *out, struct history_table *table)
{
    const struct key key = key_of(table->ranking);
    buffer_add_text(out, key.count ? "\n" : "");
    if (key.unfinished_left_out)
        buffer_format(out, "- %s\n", phrase_left_out(table, &key));
    for (size_t i = key.count; i-- > 0;) {
        buffer_add_text(out, "- ");
        markdown_add_text(out, phrase_step(&table->scratch, table->ranking->history, key.columns[i], table->noun),
                          LONGEST_CELL);
        buffer_add_text(out, " is ");
        markdown_add_code(out, phrase_column(table, key.columns[i]), LONGEST_CELL);
        buffer_add_byte(out, '\n');
    }
}

static void write_markdown(void *user, size_t most_rows)
{
    struct history_table *table = user;
    const struct ranking *ranking = table->ranking;
    struct buffer *out = &table->writer->text;
    buffer_format(out, "## Test history\n\n%s\n", history_tally(&table->scratch, ranking));
    const char *const caveat = history_caveat(&table->scratch, ranking);
    if (caveat)
        buffer_format(out, "\n%s\n", caveat);
    add_markdown_key(out, table);
    if (ranking->count && most_rows) {
        buffer_add_byte(out, '\n');
        add_markdown_row(out, table, NULL);
        buffer_add_text(out, "|---|--:|--:|--:|--:|---|--:|--:|---|\n");
    }
    const size_t most_bytes = markdown_most_bytes(table->writer->options);
    size_t shown = 0;
    for (; shown < ranking->count && shown < most_rows && out->length <= most_bytes; shown++)
        add_markdown_row(out, table, &ranking->tests[shown]);
    if (shown < ranking->count)
        buffer_format(out, "\nAnd %zu more.\n", ranking->count - shown);
}

void history_write_markdown(struct writer *writer, const struct ranking *ranking)
{
    struct history_table table = {.writer = writer, .ranking = ranking, .noun = history_column_noun(ranking->history)};
    size_limit_write(writer, markdown_most_bytes(writer->options), write_markdown, &table);
    buffer_free(&table.scratch);
}
