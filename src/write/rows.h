/* Records as the lines of a file. Each is spelled once, through write/fields.h, and comes out as JSON Lines or as CSV:
 * one row a line, RFC 4180 quoting, LF. */
#ifndef WRITE_ROWS_H
#define WRITE_ROWS_H

#include "write/fields.h"
#include "write/writer.h"

struct rows {
    struct writer *writer;
    const char *columns; /* the keys that CSV shows, with commas; NULL for JSON Lines */
    struct buffer values;
    struct cells cells;
    size_t *picked; /* for each column, its place among the cells */
    size_t column_count;
};

struct rows rows_as_json(struct writer *writer);

/* All the rows must have the same keys, in the same order. */
struct rows rows_as_csv(struct writer *writer, const char *columns);
void rows_add_header(const struct rows *rows);

/* Gives the fields to fill, and rows_end takes them. */
struct fields rows_start(struct rows *rows);
void rows_end(struct rows *rows, struct fields *fields);

void rows_free(struct rows *rows);

#endif
