#include "log/terminal.h"

enum { NARROWEST = 40, WIDEST = 400 };

static void release_rows(struct terminal *terminal)
{
    for (size_t i = 0; i < terminal->count; i++)
        piece_pass(&terminal->next, &terminal->rows[i].piece);
    terminal->count = 0;
}

static void release_joined(struct terminal *terminal, const struct piece *last)
{
    struct piece whole = *last;
    whole.text = buffer_span(&terminal->joined);
    whole.number = terminal->rows[0].piece.number;
    for (size_t i = 1; i < terminal->count; i++)
        piece_explain(terminal->context->sink, &terminal->rows[i].piece, ROLE_JOINED, "terminal");
    piece_explain(terminal->context->sink, last, ROLE_JOINED, "terminal");
    terminal->count = 0;
    piece_pass(&terminal->next, &whole);
}

static struct span first_word(struct span text)
{
    return span_head(text, span_find_byte(text, ' '));
}

/* A runner fits some lines to the width itself: its titles, the messages that it shortens, and those of a list. */
static bool is_fitted(struct span row, struct span next)
{
    return (span_starts_among(row, "=-_!") && row.start[0] == span_last(row)) || span_ends(row, "...") ||
           piece_seems_over(row, next) || (first_word(row).length && span_equal(first_word(row), first_word(next)));
}

/* A long word that reaches the edge, with a lone word below it, or one that a dash follows. */
static bool looks_cut(const struct terminal *terminal, struct span row, struct span next)
{
    const size_t space = span_find_last_byte(row, ' ');
    return terminal->is_width_shown && (space == NOT_FOUND || space < row.length / 2) &&
           (first_word(next).length == next.length || span_starts(span_from(next, first_word(next).length), " - "));
}

/* The end of a word can look like a runner's dots. */
static size_t find_own_anchor(const struct line_sink *sink, struct span row)
{
    size_t letters = 0;
    while (is_letter(span_at(row, letters)))
        letters++;
    return letters == span_trim_end(row).length ? NOT_FOUND : sink_find_whole_anchor(sink, row);
}

/* Whether `piece` was joined to the rows that are held, or is held with them. */
static bool continue_rows(struct terminal *terminal, const struct piece *piece, bool is_full)
{
    const struct line_sink *const sink = terminal->context->sink;
    struct piece *const first = &terminal->rows[0].piece;
    const size_t own_anchor = find_own_anchor(sink, piece->text);
    if (!piece->text.length || piece->after_return || (own_anchor != NOT_FOUND && !terminal->is_proved))
        return false;
    const bool was_anchor = sink_find_whole_anchor(sink, buffer_span(&terminal->joined)) != NOT_FOUND;
    buffer_add(&terminal->joined, piece->text);
    const bool is_anchor = sink_find_whole_anchor(sink, buffer_span(&terminal->joined)) < first->text.length;
    if (was_anchor ? !is_anchor || own_anchor != NOT_FOUND ||
                         !(terminal->is_proved || looks_cut(terminal, first->text, span_trim_end(piece->text)))
                   : !is_anchor && (own_anchor != NOT_FOUND || is_fitted(first->text, piece->text)))
        return false;
    /* A test's name and a space, with its result on the next line, is whole either way. */
    terminal->is_proved |= is_anchor && span_last(first->text) != ' ';
    if (is_full && !is_anchor && terminal->count < MOST_ROWS) {
        piece_hold(&terminal->rows[terminal->count++], piece);
        return true;
    }
    if (!terminal->is_proved && !is_anchor) {
        first->may_be_cut |= looks_cut(terminal, first->text, piece->text);
        return false;
    }
    release_joined(terminal, piece);
    return true;
}

void terminal_read(void *stage, const struct piece *piece)
{
    struct terminal *terminal = stage;
    /* More rows of one length than any line fills are a table, or one message again and again. */
    terminal->rows_alike = piece->text.length == terminal->latest_length ? terminal->rows_alike + 1 : 0;
    terminal->latest_length = piece->text.length;
    if (!terminal->count && (terminal->width > WIDEST || piece->text.length < terminal->width)) {
        piece_pass(&terminal->next, piece);
        return;
    }
    const size_t columns = span_characters(piece->text);
    if (columns > terminal->width) {
        terminal->width = columns;
        terminal->is_width_shown = terminal->is_proved = false;
    } else if (terminal->count && continue_rows(terminal, piece, columns == terminal->width)) {
        return;
    }
    release_rows(terminal);
    bool may_go_on = columns == terminal->width && columns >= NARROWEST && columns <= WIDEST && !piece->after_return &&
                     terminal->rows_alike <= 2 * (size_t)MOST_ROWS;
    if (may_go_on && !terminal->is_proved &&
        sink_find_whole_anchor(terminal->context->sink, piece->text) != NOT_FOUND) {
        /* One that ends in a word may go on: an id, after its result. */
        may_go_on = is_word(span_last(piece->text));
        terminal->is_width_shown |= !may_go_on;
    }
    if (may_go_on) {
        piece_hold(&terminal->rows[terminal->count++], piece);
        buffer_set(&terminal->joined, piece->text);
    } else {
        piece_pass(&terminal->next, piece);
    }
}

void terminal_finish(struct terminal *terminal)
{
    release_rows(terminal);
}

void terminal_free(struct terminal *terminal)
{
    for (size_t i = 0; i < MOST_ROWS; i++)
        buffer_free(&terminal->rows[i].text);
    buffer_free(&terminal->joined);
}
