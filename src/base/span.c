#include "base/span.h"

#include "os/search.h"

__extension__ const bool word_bytes[256] = {
    ['0' ... '9'] = true, ['A' ... 'Z'] = true, ['_'] = true, ['a' ... 'z'] = true, [0x80 ... 0xFF] = true};

size_t span_find_last_byte(struct span text, char byte)
{
    const char *found = text.length ? search_last_byte(text.start, text.length, byte) : NULL;
    return found ? (size_t)(found - text.start) : NOT_FOUND;
}

size_t span_find_span(struct span text, struct span sought)
{
    if (!sought.length || sought.length > text.length)
        return sought.length ? NOT_FOUND : 0;
    const char *found = search_bytes(text.start, text.length, sought.start, sought.length);
    return found ? (size_t)(found - text.start) : NOT_FOUND;
}

size_t span_count_leading(struct span text, const char *set)
{
    size_t count = 0;
    while (span_starts_among(span_from(text, count), set))
        count++;
    return count;
}

bool span_split(struct span *rest, char separator, struct span *piece)
{
    if (!rest->length)
        return false;
    *piece = span_head(*rest, span_find_byte(*rest, separator));
    *rest = span_from(*rest, piece->length + 1);
    return true;
}

struct span span_head_utf8(struct span text, size_t length)
{
    for (int back = 0; back < 3 && length > 0 && is_utf8_continuation(span_at(text, length)); back++)
        length--;
    return span_head(text, length);
}

bool span_take_count(struct span *text, size_t *count)
{
    size_t digits = 0;
    size_t value = 0;
    for (; is_digit(span_at(*text, digits)); digits++) {
        const size_t digit = (size_t)(text->start[digits] - '0');
        value = value > (SIZE_MAX - digit) / 10 ? SIZE_MAX : value * 10 + digit;
    }
    if (!digits)
        return false;
    *count = value;
    *text = span_from(*text, digits);
    return true;
}

bool span_take_decimal(struct span *text, double *value)
{
    size_t whole = 0;
    if (!span_take_count(text, &whole))
        return false;
    /* One division of two exact integers rounds as strtod would. */
    double digits = (double)whole;
    double scale = 1;
    if (span_at(*text, 0) == '.' && is_digit(span_at(*text, 1))) {
        size_t end = 1;
        for (; is_digit(span_at(*text, end)); end++) {
            if (end <= 9) {
                digits = digits * 10 + (text->start[end] - '0');
                scale *= 10;
            }
        }
        *text = span_from(*text, end);
    }
    *value = digits / scale;
    return true;
}

struct span span_last_lines(struct span text, size_t count)
{
    size_t start = text.length - (span_last(text) == '\n');
    for (; count && start != NOT_FOUND; count--)
        start = span_find_last_byte(span_head(text, start), '\n');
    return start == NOT_FOUND ? text : span_from(text, start + 1);
}
