/* pytest-pretty: "tests/test_a.py:21 TestA.test_b - the start of the message…" after each failure, and a table in place
 * of the short summary. */
#include "runners/pytest/dots.h"
#include "runners/pytest/node.h"
#include "runners/pytest/plugins/plugins.h"

enum { RIGHT_MARGIN = 9, USUAL_WIDTH = 80 };

void pretty_read_failure(struct session *session, size_t index)
{
    struct builder *builder = session->builder;
    const struct span letters =
        index > session->range->start ? dots_line_read(range_text(session->range, index - 1)).letters : NO_SPAN;
    if (span_last(letters) != 'F' && span_last(letters) != 'E')
        return;
    /* Its file is where the test is defined, which for an inherited one is not that of the id. */
    const struct span own = builder_group(builder, index, "file");
    const struct span file = session->file_count ? session->files[session->file_count - 1].file
                                                 : (struct span){own.start, own.length + strlen(".py")};
    struct buffer text = {0};
    node_from_title(&text, file, builder_group(builder, index, "title"));
    struct listed listed = {
        builder_copy(builder, buffer_span(&text)), .line = index,
        .outcome = {WORD_ALONE, .status = span_last(letters) == 'F' ? TG_FAILED : TG_ERRORED, .duration = -1}};
    /* The ellipsis is always there, but the message was cut only if the line is as long as it may be. */
    buffer_set(&text, builder_group(builder, index, "message"));
    if (range_line(session->range, index)->length + RIGHT_MARGIN >= (session->width ? session->width : USUAL_WIDTH))
        buffer_add_text(&text, "...");
    listed.message = builder_copy(builder, buffer_span(&text));
    buffer_free(&text);
    pytest_add_listed(session, &listed);
}
