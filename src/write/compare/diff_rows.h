/* A diff for programs. */
#ifndef WRITE_COMPARE_DIFF_ROWS_H
#define WRITE_COMPARE_DIFF_ROWS_H

#include "analysis/diff.h"
#include "write/writer.h"

void diff_write_csv(struct writer *writer, const struct diff *diff);
void diff_write_jsonl(struct writer *writer, const struct diff *diff);

/* The newly failing tests only: those that one would run again. */
void diff_write_ids(struct writer *writer, const struct diff *diff);

#endif
