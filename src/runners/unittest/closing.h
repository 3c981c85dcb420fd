/* "Ran 3 tests in 0.010s", and then "FAILED (failures=1, skipped=1)". */
#ifndef RUNNERS_UNITTEST_CLOSING_H
#define RUNNERS_UNITTEST_CLOSING_H

#include "runners/gleaning.h"

struct closing {
    size_t line; /* of "Ran"; 0 before there is one */
    size_t tests;
    double duration;
    bool has_result; /* the rest is known */
    bool failed;
    size_t counts[STATUS_COUNT];
    struct declared_count *declared;
    size_t declared_count;
};

/* Starts *closing anew if `text` is the first of the two lines. */
bool closing_read_ran(struct gleaning *gleaning, struct span text, size_t line, struct closing *closing);

/* Completes *closing if `text` is the second. */
bool closing_read_result(struct gleaning *gleaning, struct span text, struct closing *closing);

/* How many tracebacks it promises. */
size_t closing_bad_count(const struct closing *closing);

#endif
