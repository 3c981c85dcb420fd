#include "write/compare/history_text.h"

#include "write/markdown_text.h"
#include "write/phrases.h"
#include "write/terminal.h"

enum figure { FIGURE_RUNS, FIGURE_FAILURES, FIGURE_FLIPS, FIGURE_RETRIES, FIGURE_LAST, FIGURE_MEDIAN, FIGURE_P95 };
enum { FIGURE_COUNT = FIGURE_P95 + 1, GAP = 2, LONGEST_CELL = 300, MARKDOWN_RESERVE = 4096 };

static const char *const headings[FIGURE_COUNT] = {"Runs", "Failures", "Flips", "Retries", "Last", "Median", "p95"};

static const char *phrase_count(struct buffer *scratch, size_t count)
{
    scratch->length = 0;
    buffer_add_count(scratch, count);
    return buffer_text(scratch);
}

/* The heading, for a NULL standing. */
static const char *figure_of(struct buffer *scratch, const struct standing *standing, enum figure figure)
{
    if (!standing)
        return headings[figure];
    switch (figure) {
    case FIGURE_RUNS:
        return phrase_count(scratch, standing->track->runs);
    case FIGURE_FAILURES:
        return phrase_count(scratch, standing->track->failures);
    case FIGURE_FLIPS:
        return phrase_count(scratch, standing->track->flips);
    case FIGURE_RETRIES:
        return phrase_count(scratch, standing->track->retries);
    case FIGURE_LAST:
        return status_name(standing->track->last_status);
    case FIGURE_MEDIAN:
    case FIGURE_P95:
        break;
    }
    const double seconds = figure == FIGURE_MEDIAN ? standing->median : standing->p95;
    return seconds < 0 ? "-" : phrase_seconds(scratch, seconds);
}

const char *history_tally(struct buffer *out, const struct ranking *ranking)
{
    const struct tg_history *history = ranking->history;
    out->length = 0;
    buffer_format(out, "%zu test%s in %zu run%s of %zu log%s: %zu flaky, %zu failing", history->track_count,
                  plural(history->track_count), history->runs, plural(history->runs), history->logs,
                  plural(history->logs), ranking->flaky, ranking->failing);
    if (ranking->count < history->track_count)
        buffer_format(out, "; %zu selected", ranking->count);
    return buffer_text(out);
}

const char *history_caveat(struct buffer *out, const struct ranking *ranking)
{
    const size_t partial = ranking->history->partial_runs;
    out->length = 0;
    buffer_format(out, "%zu run%s may not name every test, and only named results are counted.", partial,
                  plural(partial));
    return partial ? buffer_text(out) : NULL;
}

static enum tint tint_of(const struct standing *standing, enum figure figure)
{
    if (!standing)
        return TINT_BOLD;
    if (figure == FIGURE_LAST && standing->track->last_verdict == MARK_FAILED)
        return TINT_RED;
    return (figure == FIGURE_FLIPS || figure == FIGURE_RETRIES) && track_is_flaky(standing->track) ? TINT_YELLOW
                                                                                                   : TINT_NONE;
}

static void add_terminal_row(struct terminal *terminal, struct buffer *scratch, const struct standing *standing,
                             const size_t widths[FIGURE_COUNT])
{
    size_t column = 0;
    for (enum figure figure = FIGURE_RUNS; figure <= FIGURE_P95; figure++) {
        const char *const text = figure_of(scratch, standing, figure);
        terminal_pad(terminal, figure == FIGURE_LAST ? column : column + widths[figure] - strlen(text));
        terminal_add(terminal, tint_of(standing, figure), text);
        column += widths[figure] + GAP;
    }
    terminal_pad(terminal, column);
    terminal_add_within(terminal, standing ? TINT_NONE : TINT_BOLD, standing ? standing->track->id : "Test", ANY_WIDTH);
    terminal_end_line(terminal);
}

static void add_terminal_table(struct terminal *terminal, struct buffer *scratch, const struct ranking *ranking)
{
    size_t widths[FIGURE_COUNT];
    for (enum figure figure = FIGURE_RUNS; figure <= FIGURE_P95; figure++) {
        widths[figure] = strlen(headings[figure]);
        for (size_t i = 0; i < ranking->count; i++) {
            const size_t width = strlen(figure_of(scratch, &ranking->standings[i], figure));
            widths[figure] = width > widths[figure] ? width : widths[figure];
        }
    }
    add_terminal_row(terminal, scratch, NULL, widths);
    for (size_t i = 0; i < ranking->count; i++)
        add_terminal_row(terminal, scratch, &ranking->standings[i], widths);
    terminal_end_line(terminal);
}

void history_write_summary(struct writer *writer, const struct ranking *ranking)
{
    struct terminal terminal = {.writer = writer};
    struct buffer scratch = {0};
    if (ranking->count)
        add_terminal_table(&terminal, &scratch, ranking);
    terminal_add_wrapped(&terminal, TINT_BOLD, history_tally(&scratch, ranking), GAP, SIZE_MAX);
    terminal_end_line(&terminal);
    const char *const caveat = history_caveat(&scratch, ranking);
    if (caveat) {
        terminal_add_wrapped(&terminal, TINT_YELLOW, caveat, GAP, SIZE_MAX);
        terminal_end_line(&terminal);
    }
    buffer_free(&scratch);
}

static void add_markdown_row(struct buffer *out, struct buffer *scratch, const struct standing *standing)
{
    buffer_add_text(out, "| ");
    if (standing)
        markdown_add_code(out, standing->track->id, LONGEST_CELL);
    else
        buffer_add_text(out, "Test");
    for (enum figure figure = FIGURE_RUNS; figure <= FIGURE_P95; figure++)
        buffer_format(out, " | %s", figure_of(scratch, standing, figure));
    buffer_add_text(out, " |\n");
}

void history_write_markdown(struct writer *writer, const struct ranking *ranking)
{
    struct buffer *out = &writer->text;
    struct buffer scratch = {0};
    buffer_format(out, "## Test history\n\n%s\n", history_tally(&scratch, ranking));
    const char *const caveat = history_caveat(&scratch, ranking);
    if (caveat)
        buffer_format(out, "\n%s\n", caveat);
    if (ranking->count) {
        buffer_add_byte(out, '\n');
        add_markdown_row(out, &scratch, NULL);
        buffer_add_text(out, "|---|--:|--:|--:|--:|---|--:|--:|\n");
    }
    size_t shown = 0;
    for (; shown < ranking->count && out->length < MARKDOWN_MOST_BYTES - MARKDOWN_RESERVE; shown++)
        add_markdown_row(out, &scratch, &ranking->standings[shown]);
    if (shown < ranking->count)
        buffer_format(out, "\nAnd %zu more.\n", ranking->count - shown);
    buffer_free(&scratch);
}
