#include "shapes/shapes.h"

const struct pattern *shape_match(struct patterns *patterns, const struct shape *shape, struct span text)
{
    return shape->pattern ? patterns_match(patterns, shape->pattern, span_trim_end(text)) : NULL;
}

static bool applies(const struct shape *row, uint32_t table, const struct shape_context *context)
{
    const bool goes_on_closing = row->sign == SIGN_CLOSING_MORE || row->sign == SIGN_CLOSING_END;
    return (!(row->traits & SHAPE_IN_RUN) || context->at_work & table) &&
           (!row->follows || row->follows == context->previous) &&
           (!goes_on_closing || row->traits & SHAPE_STANDS_ALONE || context->is_closing & table);
}

static struct found_shape try_row(const struct shapes *shapes, const struct shape *row, struct span text)
{
    struct found_shape found = {.extent = {0, text.length}, .row = row};
    const struct pattern *match = row->find ? NULL : shape_match(shapes->patterns, row, text);
    found.shape = row->find ? row->find(text, &found.extent) : match ? row : NULL;
    if (match)
        found.extent = (struct extent){pattern_start(match), pattern_end(match)};
    found.has_failed = found.shape && (found.shape->traits & SHAPE_FAILED ||
                                       (match && sign_is_closing(row->sign) && pattern_group(match, "failed").length));
    return found;
}

static size_t rank(const struct found_shape *found)
{
    return !found->shape                       ? SIZE_MAX
           : found->shape->traits & SHAPE_WEAK ? SIZE_MAX / 2 + found->extent.start
                                               : found->extent.start;
}

struct found_shape shapes_find(const struct shapes *shapes, struct span text, const struct shape_context *context)
{
    if (context->test_row) {
        struct found_shape test = try_row(shapes, context->test_row, text);
        test.table = context->test_table;
        if (shape_is_sure_test(test.shape) && !test.extent.start)
            return test;
    }
    struct found_shape best = {.shape = NULL};
    struct row_set rows = filter_rows(shapes->filter, span_trim_end(text), context->at_work | context->is_closing);
    size_t table = 0;
    bool may_depend = false;
    for (const struct shape *row; rank(&best) && (row = filter_take(shapes->filter, &rows, &table));) {
        if (!applies(row, UINT32_C(1) << table, context)) {
            may_depend = true;
            continue;
        }
        struct found_shape found = try_row(shapes, row, text);
        found.table = table;
        best = rank(&found) < rank(&best) ? found : best;
    }
    best.may_depend = may_depend;
    return best;
}

struct anchor shapes_find_anchor(void *user, struct span text)
{
    const struct shape_context no_run = {.previous = NULL};
    const struct found_shape found = shapes_find(user, text, &no_run);
    const struct shape *const shape = found.shape;
    if (!shape)
        return (struct anchor){NOT_FOUND, .is_plain = !found.may_depend};
    if (shape->traits & SHAPE_WEAK && shape->sign != SIGN_DOTS && shape->sign != SIGN_PART)
        return NO_ANCHOR;
    struct anchor anchor = {found.extent.start, found.extent.end >= span_trim_end(text).length,
                            shape->sign >= SIGN_HEADER && shape->sign <= SIGN_CLOSING, false};
    /* In "..F.Killed" the dots are no prefix. */
    const size_t word = span_find_last_byte(span_head(text, anchor.start), ' ') + 1;
    if (word < anchor.start && shapes_find(user, span_from(span_head(text, anchor.start), word), &no_run).shape)
        anchor.start = word;
    return anchor;
}
