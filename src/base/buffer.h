/* Growing text. A zeroed buffer is empty. When memory runs out an addition is dropped (see memory.h). */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/span.h"

struct buffer {
    char *bytes;
    size_t length; /* may be lowered directly */
    size_t capacity;
};

/* Makes room for `extra` more bytes and a NUL. */
bool buffer_reserve(struct buffer *buffer, size_t extra);

static inline void buffer_add(struct buffer *buffer, struct span text)
{
    if (text.length && (buffer->capacity - buffer->length > text.length || buffer_reserve(buffer, text.length))) {
        memcpy(buffer->bytes + buffer->length, text.start, text.length);
        buffer->length += text.length;
    }
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, span_of(text));
}

static inline void buffer_add_byte(struct buffer *buffer, char byte)
{
    buffer_add(buffer, (struct span){&byte, 1});
}

static inline void buffer_set(struct buffer *buffer, struct span text)
{
    buffer->length = 0;
    buffer_add(buffer, text);
}

static inline struct span buffer_span(const struct buffer *buffer)
{
    return buffer->length ? (struct span){buffer->bytes, buffer->length} : NO_SPAN;
}

/* For an empty buffer that is to be kept among many: it takes no spare room. */
void buffer_set_exactly(struct buffer *buffer, struct span text);

void buffer_add_count(struct buffer *buffer, uint64_t count);

/* A non-negative number with a dot in any locale, rounded to `most` decimals (up to 9); zeros past `fewest` go. */
void buffer_add_decimal(struct buffer *buffer, double value, int fewest, int most);

/* Not for floating point, which printf spells by locale. */
void buffer_format(struct buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The contents as a C string, good until the next change. Never NULL. */
const char *buffer_text(struct buffer *buffer);

/* Leaves the buffer empty and usable. */
void buffer_free(struct buffer *buffer);

#endif
