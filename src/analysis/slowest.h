/* Tests ranked by duration. */
#ifndef ANALYSIS_SLOWEST_H
#define ANALYSIS_SLOWEST_H

#include "model/report.h"

struct placed_test {
    struct tg_run *run;
    struct tg_test *test;
    size_t order; /* in the report */
};

/* Every test with a known duration, slowest first and ties in report order. The caller frees the array, which is NULL
 * when memory runs out. */
struct placed_test *slowest_tests(const struct tg_report *report, size_t *count);

#endif
