#include "read/flat_object.h"

/* So many digits are exact in a double, and one division then rounds as strtod does. */
enum { MOST_DIGITS = 15 };

static bool take_string(struct span *rest, struct span *text)
{
    if (!span_skip(rest, "\""))
        return false;
    size_t end = 0;
    while (end < rest->length && rest->start[end] != '"' && rest->start[end] != '\\' &&
           (unsigned char)rest->start[end] >= ' ')
        end++;
    *text = span_head(*rest, end);
    *rest = span_from(*rest, end);
    return span_skip(rest, "\"");
}

/* Appends the leading digits to *number, and returns how many there were. */
static size_t take_digits(struct span *rest, uint64_t *number)
{
    size_t count = 0;
    for (; is_digit(span_at(*rest, count)); count++)
        *number = *number * 10 + (uint64_t)(rest->start[count] - '0');
    *rest = span_from(*rest, count);
    return count;
}

static json_t *take_number(struct span *rest)
{
    const bool starts_with_zero = span_starts(*rest, "0");
    uint64_t digits = 0;
    const size_t whole = take_digits(rest, &digits);
    const bool has_point = span_skip(rest, ".");
    const size_t decimals = take_digits(rest, &digits);
    if (!whole || (starts_with_zero && whole > 1) || (has_point && !decimals) || whole + decimals > MOST_DIGITS)
        return NULL;
    double scale = 1;
    for (size_t i = 0; i < decimals; i++)
        scale *= 10;
    return has_point ? json_real((double)digits / scale) : json_integer((json_int_t)digits);
}

static json_t *take_value(struct span *rest)
{
    struct span text;
    if (span_starts(*rest, "\""))
        return take_string(rest, &text) ? json_stringn_nocheck(text.start, text.length) : NULL;
    return span_skip(rest, "[]") ? json_array() : take_number(rest);
}

static bool take_member(struct span *rest, json_t *object)
{
    struct span key;
    if (!take_string(rest, &key) || !span_skip(rest, ":"))
        return false;
    if (span_skip(rest, "null"))
        return !json_object_getn(object, key.start, key.length); /* or it would replace an earlier value */
    return json_object_setn_new_nocheck(object, key.start, key.length, take_value(rest)) == 0;
}

json_t *flat_object_parse(struct span line)
{
    json_t *object = span_skip(&line, "{") ? json_object() : NULL;
    bool is_flat = object && take_member(&line, object);
    while (is_flat && span_skip(&line, ","))
        is_flat = take_member(&line, object);
    if (is_flat && span_is(line, "}"))
        return object;
    json_decref(object);
    return NULL;
}
