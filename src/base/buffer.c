#include "base/buffer.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (extra > SIZE_MAX / 4 - buffer->length) {
        memory_note_failure();
        return false;
    }
    char *bytes = memory_grow(buffer->bytes, buffer->length + extra, &buffer->capacity, 1);
    if (bytes)
        buffer->bytes = bytes;
    return bytes != NULL;
}

/* Writes backwards from `end`, padded with zeros to `width`, and returns the start. */
static char *spell(char *end, uint64_t number, int width)
{
    do {
        *--end = (char)('0' + number % 10);
        number /= 10;
    } while (--width > 0 || number);
    return end;
}

void buffer_set_exactly(struct buffer *buffer, struct span text)
{
    char *bytes = text.length ? memory_resize(NULL, text.length + 1, 1) : NULL;
    if (bytes)
        *buffer = (struct buffer){memcpy(bytes, text.start, text.length), text.length, text.length + 1};
}

void buffer_add_count(struct buffer *buffer, uint64_t count)
{
    char digits[24];
    const char *const start = spell(digits + sizeof digits, count, 1);
    buffer_add(buffer, (struct span){start, (size_t)(digits + sizeof digits - start)});
}

void buffer_add_decimal(struct buffer *buffer, double value, int fewest, int most)
{
    const double largest = 1e15;
    value = value > 0 ? (value < largest ? value : largest) : 0;
    uint64_t scale = 1;
    for (int i = 0; i < most; i++)
        scale *= 10;
    uint64_t whole = (uint64_t)value;
    uint64_t fraction = ((uint64_t)((value - (double)whole) * (double)scale * 2) + 1) / 2;
    if (fraction >= scale) {
        whole++;
        fraction = 0;
    }
    for (; most > fewest && fraction % 10 == 0; most--)
        fraction /= 10;

    char digits[40];
    char *start = digits + sizeof digits;
    if (most > 0) {
        start = spell(start, fraction, most);
        *--start = '.';
    }
    start = spell(start, whole, 1);
    buffer_add(buffer, (struct span){start, (size_t)(digits + sizeof digits - start)});
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !buffer_reserve(buffer, (size_t)length))
        return;
    va_start(arguments, format);
    vsnprintf(buffer->bytes + buffer->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->length += (size_t)length;
}

const char *buffer_text(struct buffer *buffer)
{
    if (!buffer->bytes)
        return "";
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
