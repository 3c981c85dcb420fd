#include "write/size_limit.h"

static bool fits(struct writer *writer, size_t most, sized_writer *write, void *user, size_t parts)
{
    writer->text.length = 0;
    write(user, parts);
    return buffer_span(&writer->text).length <= most;
}

/* For a limit that even the totals exceed: keeps whole lines, or else what fits of the first. */
static void cut(struct buffer *text, size_t most)
{
    const size_t line_end = span_find_last_byte(span_head(buffer_span(text), most), '\n');
    text->length = line_end != NOT_FOUND ? line_end : span_head_utf8(buffer_span(text), most - 1).length;
    buffer_add_byte(text, '\n');
}

void size_limit_write(struct writer *writer, size_t most, sized_writer *write, void *user)
{
    if (fits(writer, most, write, user, SIZE_MAX))
        return;
    size_t fitting = 0;
    size_t too_many = 1;
    for (; too_many < SIZE_MAX / 2 && fits(writer, most, write, user, too_many); too_many *= 2)
        fitting = too_many;
    while (too_many - fitting > 1) {
        const size_t middle = fitting + (too_many - fitting) / 2;
        *(fits(writer, most, write, user, middle) ? &fitting : &too_many) = middle;
    }
    if (!fits(writer, most, write, user, fitting))
        cut(&writer->text, most);
}

size_t size_limit_take(size_t *parts, size_t wanted)
{
    const size_t taken = wanted < *parts ? wanted : *parts;
    *parts -= taken;
    return taken;
}

size_t cause_share_most_further(const struct causes *causes)
{
    size_t largest = 1;
    for (size_t i = 0; i < causes->count; i++)
        largest = causes->items[i].count > largest ? causes->items[i].count : largest;
    size_t parts = 0;
    return __builtin_mul_overflow(causes->count, largest - 1, &parts) ? SIZE_MAX / 4 : parts;
}

size_t cause_share_tests(const struct cause_share *share, const struct causes *causes, size_t index)
{
    size_t allowed = 1 + share->further / causes->count + (index < share->further % causes->count);
    return index < share->causes ? size_limit_take(&allowed, causes->items[index].count) : 0;
}
