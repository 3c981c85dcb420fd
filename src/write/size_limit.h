/* Fitting a report into --max-bytes.
 *
 * A format counts its optional parts, such as a failure or its traceback, and ranks them. It is then asked to write
 * the report with so many parts, until the largest number that fits is found. No size has to be estimated. */
#ifndef WRITE_SIZE_LIMIT_H
#define WRITE_SIZE_LIMIT_H

#include "analysis/causes.h"
#include "write/writer.h"

/* Adds the report to the writer's text, without draining it. It may stop early once that is longer than the limit. */
typedef void sized_writer(void *user, size_t parts);

/* Leaves at most `most` bytes in the writer's text, which must be empty. */
void size_limit_write(struct writer *writer, size_t most, sized_writer *write, void *user);

/* Takes up to `wanted` off *parts. */
size_t size_limit_take(size_t *parts, size_t wanted);

/* How much of some causes is shown. Their parts rank in the order of the fields. */
struct cause_share {
    size_t causes;   /* so many show their first test */
    size_t detailed; /* so many show its traceback as well */
    size_t further;  /* further tests, one of each cause in turn */
};

/* The parts that `further` can use. */
size_t cause_share_most_further(const struct causes *causes);

/* How many tests the cause at `index` shows. */
size_t cause_share_tests(const struct cause_share *share, const struct causes *causes, size_t index);

#endif
