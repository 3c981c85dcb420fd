/* One testcase element. */
#ifndef WRITE_JUNIT_CASE_H
#define WRITE_JUNIT_CASE_H

#include "model/report.h"
#include "write/junit_names.h"
#include "write/xml.h"

/* The types of the skips that stand for the failures of an ignored run. */
#define JUNIT_IGNORED_FAILURE "testglean.IgnoredFailure"
#define JUNIT_IGNORED_ERROR "testglean.IgnoredError"

/* Starts a line of system-out that goes on "KEY=VALUE]]". */
#define JUNIT_PROPERTY_MARK "[[PROPERTY|"

enum junit_outcome { JUNIT_PASS, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_SKIPPED, JUNIT_OUTCOME_COUNT };

static inline enum junit_outcome junit_outcome_of(const struct tg_run *run, const struct tg_test *test)
{
    if (test->status == TG_PASSED)
        return JUNIT_PASS;
    if (test->status == TG_SKIPPED || test->status == TG_XFAILED || test_is_ignored(run, test))
        return JUNIT_SKIPPED;
    return test->status == TG_ERRORED ? JUNIT_ERROR : test_is_red(run, test) ? JUNIT_FAILURE : JUNIT_PASS;
}

/* Nothing for a NULL value. */
void junit_write_property(struct xml *xml, const char *name, const char *value);

/* Under the pair last chosen in `names`. */
void junit_write_case(struct xml *xml, const struct junit_names *names, const struct tg_run *run,
                      const struct tg_test *test);

#endif
