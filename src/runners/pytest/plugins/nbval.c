/* nbval: a notebook's cells are tests, with ids, titles and failures in forms of their own. */
#include "runners/pytest/node.h"
#include "runners/pytest/plugins.h"
#include "runners/pytest/report.h"
#include "runners/traceback.h"

/* Under -v each dot of the path comes out as "::", as in "docs/intro::ipynb::Cell 0". */
static void read_result(struct pytest *parser, struct event_sink *sink, const struct line *line, struct span path)
{
    span_chop(&path, "::");
    struct buffer text = {0};
    node_add_replacing(&text, path, "::", ".");
    buffer_add(&text, span_from(line->text, path.length));
    struct line mended = *line;
    mended.text = buffer_span(&text);
    EMIT(sink, EVENT_DECORATION, .rule = RULE("nbval.cell"));
    pytest_read_in_session(parser, sink, &mended);
    buffer_free(&text);
}

static bool read_line(struct pytest *parser, struct plugin_state *state, struct event_sink *sink,
                      const struct line *line)
{
    (void)state;
    const size_t cell = span_find(line->text, 0, "Cell ");
    if (cell == NOT_FOUND)
        return false;
    const struct span path = span_head(line->text, cell);
    if (span_ends(path, "::ipynb::") && (!parser->part || parser->is_inline)) {
        read_result(parser, sink, line, path);
        return true;
    }
    if (!span_ends(path, ".ipynb::") || !pytest_report_is_title(parser, line->text))
        return false;
    const struct span title = rule_title(line->text, '_');
    if (span_starts(title, "ERROR "))
        return false;
    pytest_report_start_section(parser, sink, title, RULE("nbval.heading"));
    return EMIT(sink, EVENT_DESCRIPTION, .test.name = title);
}

/* The second line says what went wrong, and the last one has any exception. */
static bool explain(struct span text, struct failure *failure)
{
    if (!span_skip(&text, "Notebook cell execution failed\nCell "))
        return false;
    struct span what = span_head(text, span_find_byte(text, '\n'));
    what = span_from(span_from(what, span_find(what, 0, ": ")), strlen(": "));
    const struct span last = span_from(text, span_find_last_byte(text, '\n') + 1);
    if (!span_ends(what, "caused an exception") || !exception_parse(last, &failure->exception, &failure->message))
        *failure = (struct failure){.message = what};
    return true;
}

const struct plugin nbval_plugin = {.read = read_line, .explain = explain};
