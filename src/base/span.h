/* Borrowed pieces of text. Nothing here depends on the locale. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *start; /* not terminated; may be NULL when the length is 0 */
    size_t length;
};

#define NO_SPAN ((struct span){"", 0})
#define NOT_FOUND SIZE_MAX

/* For functions that take a string literal: inlined, its length is a constant and its comparison no call. */
#define SPAN_INLINE static inline __attribute__((always_inline))

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (unsigned char)((c | ' ') - 'a') < 26;
}

/* A table, since a chain of comparisons mispredicts all along a name. */
extern const bool word_bytes[256];

/* Whether a Python identifier may hold this byte. */
static inline bool is_word(char c)
{
    return word_bytes[(unsigned char)c];
}

static inline bool is_utf8_continuation(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

/* NULL gives the empty span. */
SPAN_INLINE struct span span_of(const char *text)
{
    return text ? (struct span){text, strlen(text)} : NO_SPAN;
}

static inline struct span span_head(struct span text, size_t length)
{
    return (struct span){text.start, length < text.length ? length : text.length};
}

static inline struct span span_from(struct span text, size_t offset)
{
    if (offset > text.length)
        offset = text.length;
    return offset ? (struct span){text.start + offset, text.length - offset} : text;
}

/* The byte at `index`, or NUL past the end. */
static inline char span_at(struct span text, size_t index)
{
    if (index < text.length)
        return text.start[index];
    return '\0';
}

static inline char span_last(struct span text)
{
    return span_at(text, text.length - 1);
}

SPAN_INLINE bool span_equal(struct span a, struct span b)
{
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

SPAN_INLINE bool span_is(struct span text, const char *word)
{
    return span_equal(text, span_of(word));
}

SPAN_INLINE bool span_starts(struct span text, const char *prefix)
{
    const struct span head = span_of(prefix);
    return text.length >= head.length && (!head.length || memcmp(text.start, head.start, head.length) == 0);
}

SPAN_INLINE bool span_ends_span(struct span text, struct span suffix)
{
    return text.length >= suffix.length && span_equal(span_from(text, text.length - suffix.length), suffix);
}

SPAN_INLINE bool span_ends(struct span text, const char *suffix)
{
    return span_ends_span(text, span_of(suffix));
}

/* Removes `prefix` if it is there. */
SPAN_INLINE bool span_skip(struct span *text, const char *prefix)
{
    if (!span_starts(*text, prefix))
        return false;
    *text = span_from(*text, strlen(prefix));
    return true;
}

/* Removes `suffix` if it is there. */
SPAN_INLINE bool span_chop(struct span *text, const char *suffix)
{
    if (!span_ends(*text, suffix))
        return false;
    text->length -= strlen(suffix);
    return true;
}

static inline struct span span_trim_start(struct span text)
{
    size_t blanks = 0;
    while (span_at(text, blanks) == ' ' || span_at(text, blanks) == '\t')
        blanks++;
    return span_from(text, blanks);
}

static inline struct span span_trim_end(struct span text)
{
    for (; text.length; text.length--) {
        const char last = text.start[text.length - 1];
        if (last != ' ' && last != '\t' && last != '\n')
            break;
    }
    return text;
}

static inline struct span span_trim(struct span text)
{
    return span_trim_start(span_trim_end(text));
}

/* The finders return an offset, or NOT_FOUND, which span_head and span_from take as "the end". */
static inline size_t span_find_byte(struct span text, char byte)
{
    const char *found = text.length ? memchr(text.start, byte, text.length) : NULL;
    return found ? (size_t)(found - text.start) : NOT_FOUND;
}

size_t span_find_last_byte(struct span text, char byte);

/* Searches from offset `from`. Meant for short, fixed needles, which the compiler then compares without a call, and not
 * for an empty one. */
SPAN_INLINE size_t span_find(struct span text, size_t from, const char *sought)
{
    const struct span needle = span_of(sought);
    if (from > text.length || text.length - from < needle.length)
        return NOT_FOUND;
    /* Spaces are everywhere in a log, so the scan is for the needle's first other byte. */
    const size_t anchor = needle.start[0] == ' ' && needle.length > 1;
    const char *const end = text.start + text.length - (needle.length - 1) + anchor;
    for (const char *at = text.start + from + anchor; (at = memchr(at, needle.start[anchor], (size_t)(end - at))); at++)
        if (memcmp(at - anchor, needle.start, needle.length) == 0)
            return (size_t)(at - anchor - text.start);
    return NOT_FOUND;
}

/* As memmem: for a needle that is long or not known in advance, or a long text. */
size_t span_find_span(struct span text, struct span sought);

/* Whether the first byte is among `set`. */
SPAN_INLINE bool span_starts_among(struct span text, const char *set)
{
    for (; *set; set++)
        if (*set == span_at(text, 0))
            return true;
    return false;
}

SPAN_INLINE bool span_contains(struct span text, const char *needle)
{
    return span_find(text, 0, needle) != NOT_FOUND;
}

/* How many bytes at the start are among `set`. */
size_t span_count_leading(struct span text, const char *set);

/* Takes the text up to the next `separator` off *rest. False once nothing is left. */
bool span_split(struct span *rest, char separator, struct span *piece);

/* The last `count` lines, or all if there are fewer. */
struct span span_last_lines(struct span text, size_t count);

/* At most `length` bytes, without cutting a character. */
struct span span_head_utf8(struct span text, size_t length);

/* Takes leading digits off *text. A number too large for size_t is SIZE_MAX. */
bool span_take_count(struct span *text, size_t *count);

/* Takes "12" or "12.345" off *text. */
bool span_take_decimal(struct span *text, double *value);

static inline size_t span_characters(struct span text)
{
    enum { BLOCK = 16 }; /* a loop of fixed length is compiled to vector instructions */
    size_t count = 0;
    size_t i = 0;
    for (; i + BLOCK <= text.length; i += BLOCK) {
        unsigned char in_block = 0;
        for (size_t j = 0; j < BLOCK; j++)
            in_block = (unsigned char)(in_block + !is_utf8_continuation(text.start[i + j]));
        count += in_block;
    }
    for (; i < text.length; i++)
        count += !is_utf8_continuation(text.start[i]);
    return count;
}

#endif
