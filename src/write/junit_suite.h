/* The testcases that stand for one run: its tests, then placeholders for its unnamed tests, then the run's own failure
 * or else the error that keeps a failed run from looking green. */
#ifndef WRITE_JUNIT_SUITE_H
#define WRITE_JUNIT_SUITE_H

#include "model/options.h"
#include "model/report.h"

/* The classnames of testcases that are not tests. */
#define JUNIT_RUN_CLASSNAME "testglean"
#define JUNIT_PLACEHOLDER_CLASSNAME "testglean.unnamed"

/* The "runner" property of a suite that stands for a log without a run. */
#define JUNIT_NO_RUNNER "none"

/* " in " and the file follow, where that is known. */
#define JUNIT_PLACEHOLDER_NAME "placeholder for an unnamed test"

/* A closing line can claim any number; no run has more tests than an input may hold. */
enum { MOST_UNNAMED = 10000000 };

/* A copy goes on from the same place. */
struct junit_suite {
    const struct tg_run *run;
    size_t unnamed[STATUS_COUNT]; /* how many of each status get placeholders, were there no limit */
    size_t placeholder_count;
    struct test_extra hidden; /* has a message if the last testcase stands for a failure that no other shows */
    size_t case_count;
    size_t taken; /* testcases so far */
    size_t group; /* that the next placeholder is from */
    size_t taken_of_group;
};

struct made_up_case {
    struct tg_test test;
    char name[512];
};

/* Unnamed tests cannot be selected, so a selection leaves them out. */
static inline bool options_fill_unnamed(const tg_options *options)
{
    return options->fill_unnamed && !options_select_tests(options);
}

struct junit_suite junit_suite_of(const struct tg_run *run, bool fills_unnamed);

/* For junit_suite_next, once the run's tests have been taken. */
const struct tg_test *junit_suite_next_extra(struct junit_suite *suite, struct made_up_case *made_up);

/* The next of its `case_count` testcases: one from the run, or `made_up` filled in. */
static inline const struct tg_test *junit_suite_next(struct junit_suite *suite, struct made_up_case *made_up)
{
    if (suite->taken < suite->run->test_count)
        return suite->run->tests[suite->taken++];
    return junit_suite_next_extra(suite, made_up);
}

#endif
