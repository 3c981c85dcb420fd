/* Gives a line its shape, from the tables of all runners. */
#ifndef SHAPES_SHAPES_H
#define SHAPES_SHAPES_H

#include "log/line.h"
#include "shapes/filter.h"

struct shapes {
    const struct filter *filter;
    struct patterns *patterns;
};

/* What some shapes depend on. */
struct shape_context {
    uint32_t at_work;    /* a bit for each table whose runner has a run open, or whose orchestrator has spoken */
    uint32_t is_closing; /* the bit of the one whose closing lines have begun */
    const struct shape *previous; /* of the last line with any text, or NULL */
    /* If that line gave a test and its result, the row that found it; else NULL. Most likely the next is such a line.
     */
    const struct shape *test_row;
    size_t test_table;
};

struct found_shape {
    const struct shape *shape; /* NULL if the line has none */
    struct extent extent;
    size_t table;
    const struct shape *row; /* that found it */
    bool has_failed;         /* see SHAPE_FAILED */
    bool may_depend;         /* in another context it might have another */
};

static inline bool shape_is_sure_test(const struct shape *shape)
{
    return shape && shape->sign == SIGN_TEST && !(shape->traits & SHAPE_WEAK);
}

/* Of several shapes, a weak one yields; then the one that starts first is taken, and then the first in the tables. But
 * the row that found a test is asked first about the next line. */
struct found_shape shapes_find(const struct shapes *shapes, struct span text, const struct shape_context *context);

/* An anchor_finder (log/line.h), whose user is a struct shapes. */
struct anchor shapes_find_anchor(void *user, struct span text);

/* Matches a row's pattern again, for its groups. NULL if it does not match. */
const struct pattern *shape_match(struct patterns *patterns, const struct shape *shape, struct span text);

#endif
