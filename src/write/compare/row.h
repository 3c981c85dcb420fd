/* A flat record that is spelled once, cell by cell, and comes out as a CSV header, a CSV row or a JSON line. */
#ifndef WRITE_COMPARE_ROW_H
#define WRITE_COMPARE_ROW_H

#include "write/writer.h"

enum row_syntax { ROW_CSV_HEADER, ROW_CSV, ROW_JSON };

struct row {
    struct writer *writer;
    enum row_syntax syntax;
    bool begun;
};

/* `type` is written in JSON only. */
struct row row_begin(struct writer *writer, enum row_syntax syntax, const char *type);

/* NULL text, negative seconds and line 0 are unknown. */
void row_text(struct row *row, const char *key, const char *text);
void row_count(struct row *row, const char *key, size_t count);
void row_seconds(struct row *row, const char *key, double seconds);
void row_line(struct row *row, const char *key, size_t line);

void row_end(struct row *row);

#endif
