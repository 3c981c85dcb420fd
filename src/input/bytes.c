#include "input/bytes.h"

static struct span produce(struct bytes *bytes)
{
    const struct span block = bytes->ended ? NO_SPAN : bytes->produce(bytes->producer, &bytes->problem);
    bytes->ended = !block.length;
    return block;
}

struct span bytes_peek(struct bytes *bytes, size_t length)
{
    while (bytes->head.length < length && !bytes->ended)
        buffer_add(&bytes->head, produce(bytes));
    return span_head(buffer_span(&bytes->head), length);
}

bool bytes_have_magic(struct bytes *bytes, struct magic magic)
{
    return span_equal(span_from(bytes_peek(bytes, magic.offset + magic.bytes.length), magic.offset), magic.bytes);
}

struct span bytes_next(struct bytes *bytes)
{
    const bool head_is_due = bytes->head.length && !bytes->head_given;
    bytes->head_given = true;
    return head_is_due ? buffer_span(&bytes->head) : produce(bytes);
}

void bytes_free(struct bytes *bytes)
{
    buffer_free(&bytes->head);
}
