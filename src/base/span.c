#include "base/span.h"

size_t span_find_last_byte(struct span text, char byte)
{
    for (size_t i = text.length; i-- > 0;)
        if (text.start[i] == byte)
            return i;
    return NOT_FOUND;
}

size_t span_find(struct span text, size_t from, const char *needle)
{
    /* Spaces are everywhere in a log, so the scan is for the needle's first other byte. */
    const size_t anchor = needle[0] == ' ' && needle[1] ? 1 : 0;
    const size_t length = strlen(needle);
    while (from < text.length && text.length - from >= length) {
        const size_t found = span_find_byte(span_from(text, from + anchor), needle[anchor]);
        if (found == NOT_FOUND || text.length - (from + found) < length)
            break;
        from += found;
        const char *const here = text.start + from;
        if (here[0] == needle[0] && here[length - 1] == needle[length - 1] && memcmp(here, needle, length) == 0)
            return from;
        from++;
    }
    return NOT_FOUND;
}

size_t span_count_leading(struct span text, const char *set)
{
    size_t count = 0;
    while (span_at(text, count) && strchr(set, text.start[count]))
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
    while (length > 0 && is_utf8_continuation(span_at(text, length)))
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
