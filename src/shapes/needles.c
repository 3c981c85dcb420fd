#include "shapes/needles.h"

/* How well the weakest of them rules lines out. One at an end of the line is found without a search. */
static size_t strength(const struct needles *needles)
{
    size_t least = needles->count ? SIZE_MAX : 0;
    for (size_t i = 0; i < needles->count; i++) {
        const struct needle *needle = &needles->items[i];
        const size_t own = needle->place != NEEDLE_WITHIN            ? 2 + 3 * needle->length
                           : needle->length < SHORTEST_NEEDLE_WITHIN ? 0
                                                                     : needle->length;
        least = own < least ? own : least;
    }
    return least;
}

static void keep_stronger(struct needles *best, const struct needles *other)
{
    if (strength(other) > strength(best))
        *best = *other;
}

static void end_literal(struct needles *best, struct needle *literal)
{
    if (literal->length)
        keep_stronger(best, &(struct needles){{*literal}, 1});
    *literal = (struct needle){.place = NEEDLE_WITHIN};
}

/* Takes any quantifier, and returns how many times at least the item before it stands. *is_exact if no more. */
static size_t take_quantifier(struct span *rest, bool *is_exact)
{
    size_t least = 1;
    *is_exact = !span_starts_among(*rest, "?*+{");
    if (*is_exact)
        return least;
    if (span_skip(rest, "{")) {
        span_take_count(rest, &least);
        *rest = span_from(*rest, span_find_byte(*rest, '}'));
    } else {
        least = rest->start[0] == '+';
    }
    *rest = span_from(*rest, 1);
    *rest = span_from(*rest, span_starts_among(*rest, "?+"));
    return least;
}

/* *rest is within the brackets. A class of plain bytes gives a needle for each, if it starts the line. */
static struct needles take_class(struct span *rest, bool is_at_start)
{
    struct needles bytes = {.count = 0};
    bool is_plain = is_at_start;
    for (; rest->length && rest->start[0] != ']'; *rest = span_from(*rest, rest->start[0] == '\\' ? 2 : 1)) {
        is_plain &= !span_starts_among(*rest, "\\^-") && bytes.count < MOST_NEEDLES;
        if (is_plain)
            bytes.items[bytes.count++] = (struct needle){{rest->start[0]}, 1, NEEDLE_AT_START};
    }
    span_skip(rest, "]");
    bytes.count = is_plain ? bytes.count : 0;
    return bytes;
}

static struct needles take_alternatives(struct span *rest, bool is_at_start);

/* *rest is within the brackets. What a pattern only looks at gives no needles. */
static struct needles take_group(struct span *rest, bool is_at_start)
{
    const bool only_looks =
        span_skip(rest, "?=") || span_skip(rest, "?!") || span_skip(rest, "?<=") || span_skip(rest, "?<!");
    if (!only_looks && !span_skip(rest, "?:") && span_skip(rest, "?<"))
        *rest = span_from(*rest, span_find_byte(*rest, '>') + 1);
    struct needles needles = take_alternatives(rest, is_at_start);
    span_skip(rest, ")");
    needles.count = only_looks ? 0 : needles.count;
    return needles;
}

/* The strongest among the items of one alternative. */
static struct needles take_sequence(struct span *rest, bool is_at_start)
{
    struct needles best = {.count = 0};
    is_at_start |= span_skip(rest, "^");
    struct needle literal = {.place = is_at_start ? NEEDLE_AT_START : NEEDLE_WITHIN};
    for (; rest->length && !span_starts_among(*rest, "|)"); is_at_start = false) {
        const bool is_escaped = span_skip(rest, "\\");
        const char byte = rest->start[0];
        *rest = span_from(*rest, 1);
        const bool is_literal = is_escaped ? !is_word(byte) : !strchr("([.$", byte);
        struct needles inner = {.count = 0};
        if (!is_escaped && (byte == '(' || byte == '['))
            inner = byte == '(' ? take_group(rest, is_at_start) : take_class(rest, is_at_start);
        bool is_exact = true;
        size_t times = take_quantifier(rest, &is_exact);
        if (times)
            keep_stronger(&best, &inner);
        for (; is_literal && times && literal.length < LONGEST_NEEDLE; times--)
            literal.text[literal.length++] = byte;
        if (byte == '$' && !is_escaped && literal.place == NEEDLE_WITHIN)
            literal.place = NEEDLE_AT_END;
        if (!is_literal || !is_exact || literal.length == LONGEST_NEEDLE)
            end_literal(&best, &literal);
    }
    end_literal(&best, &literal);
    return best;
}

static struct needles take_alternatives(struct span *rest, bool is_at_start)
{
    struct needles all = {.count = 0};
    bool each_has_some = true;
    do {
        const struct needles own = take_sequence(rest, is_at_start);
        each_has_some &= own.count && all.count + own.count <= MOST_NEEDLES;
        for (size_t i = 0; each_has_some && i < own.count; i++)
            all.items[all.count++] = own.items[i];
    } while (span_skip(rest, "|"));
    all.count = each_has_some ? all.count : 0;
    return all;
}

struct needles needles_of(const char *pattern)
{
    struct span rest = span_of(pattern);
    return take_alternatives(&rest, false);
}
