/* Test ids as their runner takes them on its command line: one a line, or each ended by NUL. */
#ifndef WRITE_IDS_H
#define WRITE_IDS_H

#include "base/table.h"
#include "model/report.h"
#include "write/writer.h"

/* The arguments so far. Starts as {.writer = writer}. */
struct ids {
    struct writer *writer;
    struct table written;
    struct arena copies;
    struct buffer argument;
};

/* Adds the argument that runs this test again, and its terminator, unless it has been written. */
void ids_add(struct ids *ids, const struct tg_run *run, const struct tg_test *test);

/* The same for any text, which the caller has put in ids->argument. */
void ids_add_argument(struct ids *ids);

void ids_free(struct ids *ids);

/* Each argument once, in report order. */
void ids_write(struct writer *writer, const struct tg_report *report);

#endif
