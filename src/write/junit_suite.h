/* The testcases that stand for one run: its tests, then placeholders for its unnamed tests, then the error that keeps
 * a failed run from looking green. */
#ifndef WRITE_JUNIT_SUITE_H
#define WRITE_JUNIT_SUITE_H

#include "model/report.h"

/* The classnames of testcases that are not tests. */
#define JUNIT_RUN_CLASSNAME "testglean"
#define JUNIT_PLACEHOLDER_CLASSNAME "testglean.unnamed"

struct junit_suite {
    const struct tg_run *run;
    size_t placeholders[STATUS_COUNT];
    struct test_extra hidden; /* or NULL */
    size_t case_count;
};

struct junit_suite junit_suite_of(const struct tg_run *run, const tg_options *options);

/* A test of the run, or `made_up` filled in. */
const struct tg_test *junit_suite_case(const struct junit_suite *suite, size_t index, struct tg_test *made_up);

#endif
