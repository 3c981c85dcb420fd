/* Reading a source before its turn, on any thread, with no effect outside the result.
 *
 * Only the ordinary case gives a report: one source, perhaps compressed, read whole and without an error. Anything
 * else is read again in its turn, so the number of jobs cannot change what is said of it. */
#ifndef PARSER_READ_AHEAD_H
#define PARSER_READ_AHEAD_H

#include "model/report.h"
#include "parser/parser.h"

#include <stdatomic.h>

struct read_ahead {
    const tg_options *options;
    const atomic_bool *is_unwanted;

    struct tg_report *report; /* or NULL */
    struct input_usage usage;
    struct early_warning *warnings;
    struct early_warning *last_warning;
    struct arena arena;
};

/* Call before the first thread starts. */
void read_ahead_start_up(void);

/* Opens nothing but a regular file. */
void read_ahead_file(struct read_ahead *ahead, const char *path);

void read_ahead_bytes(struct read_ahead *ahead, struct span content, const char *source);

/* If there is a report and `usage` has room for it: counts it, gives its warnings and returns it. Otherwise NULL. */
struct tg_report *read_ahead_take(struct read_ahead *ahead, struct input_usage *usage);

void read_ahead_free(struct read_ahead *ahead);

#endif
