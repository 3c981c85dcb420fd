/* nbval: under -v each dot of a notebook's path comes out as "::", as in "docs/intro::ipynb::Cell 0". */
#include "runners/pytest/node.h"
#include "runners/pytest/plugins.h"

static bool read_line(struct pytest *parser, unsigned *state, struct event_sink *sink, const struct line *line)
{
    (void)state;
    const size_t cell = parser->part && !parser->is_inline ? NOT_FOUND : span_find(line->text, 0, "Cell ");
    struct span path = span_head(line->text, cell);
    if (cell == NOT_FOUND || !span_ends(path, "::ipynb::"))
        return false;
    span_chop(&path, "::");
    struct buffer text = {0};
    node_add_replacing(&text, path, "::", ".");
    buffer_add(&text, span_from(line->text, path.length));
    struct line mended = *line;
    mended.text = buffer_span(&text);
    EMIT(sink, EVENT_DECORATION, .rule = RULE("nbval.cell"));
    pytest_read_in_session(parser, sink, &mended);
    buffer_free(&text);
    return true;
}

const struct plugin nbval_plugin = {.read = read_line};
