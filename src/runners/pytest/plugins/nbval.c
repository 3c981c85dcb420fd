/* nbval: a notebook's cells are tests, with ids and failures in forms of their own. */
#include "runners/pytest/node.h"
#include "runners/pytest/plugins/plugins.h"

struct span nbval_mend(struct session *session, size_t index)
{
    const struct span text = range_text(session->range, index);
    const size_t end = span_find(text, 0, "::ipynb::Cell ");
    if (end == NOT_FOUND)
        return text;
    struct buffer *mended = &session->builder->assembly->scratch;
    mended->length = 0;
    node_add_replacing(mended, span_head(text, end + strlen("::ipynb")), "::", ".");
    buffer_add(mended, span_from(text, end + strlen("::ipynb")));
    return builder_copy(session->builder, buffer_span(mended));
}

/* The second line says what went wrong, and the last one has any exception. */
bool nbval_explain(struct span text, struct failure *failure)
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
