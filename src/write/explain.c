#include "write/explain.h"

#include "write/terminal.h"

/* Adds `text` on a line of its own, made safe for a console. */
static void add_line(struct writer *writer, struct buffer *text)
{
    terminal_add_plain(&writer->text, span_trim_end(buffer_span(text)));
    buffer_add_byte(&writer->text, '\n');
    text->length = 0;
    writer_drain(writer);
}

/* A line that starts "--" says whose the lines below it are, whenever that changes. */
static void add_owner(struct writer *writer, struct buffer *text, const struct explained_line *line,
                      struct explained_line *owner)
{
    if (!*line->text || (owner->run == line->run && span_equal(span_of(owner->test), span_of(line->test))))
        return;
    *owner = *line;
    if (line->run)
        buffer_format(text, "-- run %zu%s%s", (size_t)line->run, line->test ? ": " : "", line->test ? line->test : "");
    else
        buffer_add_text(text, "-- no run");
    add_line(writer, text);
}

/* What a terminal would have drawn over stands on a line of its own. */
static void add_pieces(struct writer *writer, struct buffer *text, const struct explained_line *line, size_t number)
{
    struct span rest = span_of(line->text);
    do {
        const struct span piece = span_head(rest, span_find_byte(rest, '\r'));
        rest = span_from(rest, piece.length + 1);
        buffer_format(text, "%6zu %-15s %-32s | ", number, role_name(line->role), line->rule ? line->rule : "");
        buffer_add(text, piece);
        add_line(writer, text);
    } while (rest.length);
}

void explain_write(struct writer *writer, const struct tg_report *report)
{
    struct buffer text = {0};
    struct explained_line owner = {0};
    for (const struct explained_lines *block = report->explanation; block; block = block->next) {
        if (!block->first_number) {
            owner = (struct explained_line){0};
            buffer_format(&text, "== %s", block->source);
            add_line(writer, &text);
        }
        for (size_t i = 0; i < EXPLAINED_LINES; i++) {
            if (block->lines[i].text) {
                add_owner(writer, &text, &block->lines[i], &owner);
                add_pieces(writer, &text, &block->lines[i], block->first_number + i);
            }
        }
    }
    buffer_free(&text);
}
