/* The quick filter. Most lines of a log are a build's, and one look for the needles of all shapes is all that they
 * cost. */
#ifndef SHAPES_FILTER_H
#define SHAPES_FILTER_H

#include "shapes/shape.h"

enum { MOST_SHAPES = 256, MOST_TABLES = 32, MOST_NEEDLES_IN_FILTER = 512, ROW_WORDS = MOST_SHAPES / 64 };

/* A bit for each row of all the tables, in their order. */
struct row_set {
    uint64_t words[ROW_WORDS];
};

struct filter;

/* The tables must outlive it. NULL when memory runs out. Release it with free. */
struct filter *filter_new(const struct shape_table *const *tables, size_t count);

/* The rows that `text` may match. Those that have no needle are included for the tables in the bit set `at_work`. */
struct row_set filter_rows(const struct filter *filter, struct span text, uint32_t at_work);

/* Takes the first row out of the set, and sets *table to the index of its table. NULL once there is none. */
const struct shape *filter_take(const struct filter *filter, struct row_set *rows, size_t *table);

#endif
