/* The lines of one run, as a runner's reader gets them. Those of a run within it have no shape here. */
#ifndef SHAPES_RANGE_H
#define SHAPES_RANGE_H

#include "base/clip.h"
#include "model/explanation.h"
#include "shapes/lines.h"

struct range {
    struct lines *lines;
    size_t start;
    size_t closing; /* its first closing line; `end` if it has none */
    size_t end;
    size_t limit; /* the lines up to here may be looked at too, since a runner can have more to say */
    uint32_t id;  /* see held_line.owner */
    uint8_t table;
    struct stream_end ending;        /* for a run with no closing line */
    const char *name;                /* that an earlier line gave the run, or NULL */
    struct explanation *explanation; /* or NULL */
    bool is_trial;                   /* it is read only to see whether its counts agree */
    size_t released;                 /* see range_release */
};

static inline struct held_line *range_line(const struct range *range, size_t index)
{
    return lines_at(range->lines, index);
}

static inline struct span range_text(const struct range *range, size_t index)
{
    return lines_text(range->lines, index);
}

static inline bool range_has_closing(const struct range *range)
{
    return range->closing < range->end;
}

/* Whether the line is part of another run. */
static inline bool range_quotes(const struct range *range, size_t index)
{
    const uint32_t owner = range_line(range, index)->owner;
    return owner && owner != range->id;
}

/* NULL for a quoted line, and for one whose shape stands behind other text. */
static inline const struct shape *range_shape(const struct range *range, size_t index)
{
    const struct held_line *line = range_line(range, index);
    return line->is_behind_text || range_quotes(range, index) ? NULL : line->shape;
}

/* Of the range's own runner only. */
static inline enum sign range_sign(const struct range *range, size_t index)
{
    const struct shape *shape = range_shape(range, index);
    return shape && range_line(range, index)->table == range->table ? shape->sign : SIGN_NONE;
}

/* The first line from `from` to `to` with that shape, or `to`. */
size_t range_find(const struct range *range, size_t from, size_t to, const struct shape *shape);

/* The first line from `from` to `to` that is not blank, or `to`. */
size_t range_skip_blank(const struct range *range, size_t from, size_t to);

/* Adds the lines as they stood in the log. */
void range_add_text(const struct range *range, size_t from, size_t to, struct clip *text);

/* Says what the lines were taken for, which the audit and --explain go by. `test` is an id, or NULL. */
void range_mark_lines(const struct range *range, size_t from, size_t to, enum role role, const char *test);

static inline void range_mark(const struct range *range, size_t index, enum role role, const char *test)
{
    range_mark_lines(range, index, index + 1, role, test);
}

/* The reader will not look at lines before `index` again. A run of a million tests needs their memory back. */
void range_release(struct range *range, size_t index);

#endif
