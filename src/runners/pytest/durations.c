/* The list of the slowest tests, under --durations. */
#include "base/memory.h"
#include "runners/pytest/node.h"
#include "runners/pytest/pytest.h"

#include <stdlib.h>

/* "0.52s call     id". A test's time is that of its phases together. One that was rerun is listed again for each
 * attempt. */
void pytest_read_durations(struct session *session)
{
    struct builder *builder = session->builder;
    const struct range *range = session->range;
    uint8_t *phases = NULL;
    for (size_t i = session->first_part; (i = range_find(range, i, range->closing, PYTEST(DURATION))) < range->closing;
         i++) {
        struct buffer *id = &builder->assembly->scratch;
        id->length = 0;
        node_add_replacing(id, builder_group(builder, i, "id"), "::()::", "::");
        const size_t index =
            range_line(range, i)->role == ROLE_RUNNER ? builder_find(builder, buffer_span(id)) : NOT_FOUND;
        struct span text = range_text(range, i);
        double seconds = 0;
        if (index == NOT_FOUND || !span_take_decimal(&text, &seconds) ||
            (!phases && !(phases = memory_new(builder->test_count, sizeof *phases))))
            continue;
        struct tg_test *test = builder->tests[index];
        const uint8_t phase = span_starts(text, "s setup") ? 1 : span_starts(text, "s call") ? 2 : 4;
        range_mark(range, i, ROLE_DURATION, test->id);
        if (phases[index] & phase || (test->duration_source == DURATION_RUNNER && !phases[index]))
            continue;
        test_set_duration(test, (phases[index] ? test->duration : 0) + seconds);
        phases[index] |= phase;
    }
    free(phases);
}
