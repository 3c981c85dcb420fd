/* What tg_read_path needs of a parser, beyond the public functions. */
#ifndef PARSER_PARSER_H
#define PARSER_PARSER_H

#include "model/options.h"

enum { MOST_TESTS = 10000000, READING_BLOCK = 65536 };

/* The limits hold for one input as a whole, however many sources it has. */
struct input_usage {
    uint64_t bytes;
    size_t tests;
};

/* Counts against `usage`, and lets a source that holds many logs hand them over early. The parser then leaves the
 * warnings about runs to the caller, who may yet discard a report. */
void parser_attach(tg_parser *parser, struct input_usage *usage, tg_report_fn *receiver, void *user);

/* Adds to the bytes used; TG_ERROR_LIMIT, with a diagnostic, once there are too many. */
enum tg_error input_usage_add(struct input_usage *usage, uint64_t bytes, const char *source, const tg_options *options);

#endif
