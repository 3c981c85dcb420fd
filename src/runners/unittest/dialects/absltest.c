/* absltest: "[ RUN      ] T.test_a", then "[       OK ] T.test_a". */
#include "runners/unittest/dialects/dialects.h"

static struct result result_at(struct builder *builder, size_t index)
{
    const struct span id = builder_group(builder, index, "id");
    const enum tg_status status = builder_group(builder, index, "ok").length       ? TG_PASSED
                                  : builder_group(builder, index, "failed").length ? TG_FAILED
                                                                                   : TG_SKIPPED;
    const size_t dash = status == TG_SKIPPED ? span_find(id, 0, " - ") : NOT_FOUND;
    return (struct result){RESULT_ALONE, status, NO_SPAN, span_from(span_from(id, dash), strlen(" - ")),
                           .duration = -1};
}

bool absltest_read_line(struct builder *builder, size_t index, struct test_line *line)
{
    const struct span id = builder_group(builder, index, "id");
    *line = (struct test_line){.is_sure = true, .result.duration = -1};
    if (range_shape(builder->range, index) == &unittest_shapes[ABSLTEST_RESULT]) {
        line->result = result_at(builder, index);
        return name_find(id, &line->name) && line->name.is_fixture;
    }
    /* It leaves "__main__." out of an id, though not out of the heading of a traceback. */
    const struct span dotted = span_head(id, span_find_byte(id, ' '));
    const size_t dot = span_find_last_byte(dotted, '.');
    struct buffer *owner = &builder->assembly->scratch;
    buffer_set(owner, span_of(span_find_byte(dotted, '.') == dot ? "__main__." : ""));
    buffer_add(owner, span_head(id, dot));
    line->name.test = (struct test_name){builder_copy(builder, buffer_span(owner)), span_from(id, dot + 1)};
    return true;
}

struct result absltest_result(struct builder *builder, size_t index, const struct tg_test *test)
{
    const struct shape *const shape =
        range_quotes(builder->range, index) ? NULL : range_line(builder->range, index)->shape;
    const bool is_result = shape == &unittest_shapes[ABSLTEST_RESULT] &&
                           span_find_span(builder_group(builder, index, "id"), span_of(test->name)) != NOT_FOUND;
    return is_result ? result_at(builder, index) : (struct result){.duration = -1};
}

bool absltest_is_googletest(const struct range *range)
{
    enum { LINES_BEFORE = 8 };
    for (size_t i = range->start > LINES_BEFORE ? range->start - LINES_BEFORE : 0; i < range->end; i++)
        if (lines_have(range->lines, i) && range_line(range, i)->shape == &unittest_shapes[GOOGLETEST])
            return true;
    return false;
}
