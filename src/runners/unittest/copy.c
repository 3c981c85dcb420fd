#include "runners/unittest/copy.h"

#include "base/table.h"

enum { MOST_LINES_RECORDED = 1 << 20 };

void copy_record(struct output_copy *copy, struct span text)
{
    if (copy->phase != COPY_RECORDING && starts_captured_output(text)) {
        copy_free(copy);
        copy->phase = COPY_RECORDING;
    }
    if (copy->phase == COPY_RECORDING && copy->lines.count < MOST_LINES_RECORDED)
        digests_add(&copy->lines, table_hash(span_trim_end(text)));
}

void copy_await(struct output_copy *copy)
{
    if (copy->phase == COPY_RECORDING)
        copy->phase = COPY_AWAITED;
    else
        copy_free(copy);
}

bool copy_read(struct output_copy *copy, struct span text)
{
    text = span_trim_end(text);
    if (copy->phase == COPY_AWAITED && starts_captured_output(text))
        copy->phase = COPY_UNDER_WAY;
    if (copy->phase == COPY_UNDER_WAY && text.length && !digests_have(&copy->lines, table_hash(text)))
        copy_free(copy);
    return copy->phase == COPY_UNDER_WAY;
}

void copy_free(struct output_copy *copy)
{
    digests_free(&copy->lines);
    copy->phase = COPY_NONE;
}
