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
void explain_write(struct writer *writer, const struct tg_report *report)
{
    struct buffer text = {0};
    const char *source = NULL;
    const struct explained_line *owner = NULL;
    for (const struct explained_line *line = report->explanation; line; line = line->next) {
        if (line->source != source) {
            source = line->source;
            owner = NULL;
            buffer_format(&text, "== %s", source);
            add_line(writer, &text);
        }
        const bool is_same_owner =
            owner ? owner->run == line->run && span_is(span_of(owner->test), line->test) : !line->run;
        if (!is_same_owner && *line->text) {
            owner = line;
            if (line->run)
                buffer_format(&text, "-- run %zu%s%s", line->run, line->test ? ": " : "", line->test ? line->test : "");
            else
                buffer_add_text(&text, "-- no run");
            add_line(writer, &text);
        }
        buffer_format(&text, "%6zu %-15s %-32s | %s", line->number, line->role, line->rule ? line->rule : "",
                      line->text);
        add_line(writer, &text);
    }
    buffer_free(&text);
}
