#include "shapes/range.h"

size_t range_find(const struct range *range, size_t from, size_t to, const struct shape *shape)
{
    while (from < to && range_shape(range, from) != shape)
        from++;
    return from;
}

size_t range_skip_blank(const struct range *range, size_t from, size_t to)
{
    while (from < to && !span_trim(range_text(range, from)).length)
        from++;
    return from;
}

void range_add_text(const struct range *range, size_t from, size_t to, struct clip *text)
{
    for (size_t i = from; i < to; i++) {
        if (i + 1 < to && range_line(range, i + 1)->continues)
            clip_add(text, range_text(range, i));
        else
            clip_add_line(text, range_text(range, i));
    }
}

void range_mark_lines(const struct range *range, size_t from, size_t to, enum role role, const char *test)
{
    for (size_t i = from; i < to; i++) {
        struct held_line *line = range_line(range, i);
        line->role = (uint8_t)role;
        if (range->explanation)
            explanation_mark(range->explanation, line->number, role,
                             line->shape && !line->is_behind_text ? line->shape->name : NULL, test);
    }
}

/* The audit has yet to see a failure that was not taken for a result, and a run within this one may be reported. */
static bool is_still_needed(const struct range *range, size_t first)
{
    for (size_t i = first; i < first + BLOCK_LINES; i++)
        if ((range_line(range, i)->has_failed && range_line(range, i)->role < ROLE_SUBTEST) || range_quotes(range, i))
            return true;
    return false;
}

void range_release(struct range *range, size_t index)
{
    if (range->released <= range->start)
        range->released = (range->start / BLOCK_LINES + 1) * BLOCK_LINES;
    for (; range->released + BLOCK_LINES < index && !range->is_trial && !range->explanation;
         range->released += BLOCK_LINES)
        if (!is_still_needed(range, range->released))
            lines_release_block(range->lines, range->released);
}
