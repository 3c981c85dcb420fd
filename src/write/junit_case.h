/* One testcase element. */
#ifndef WRITE_JUNIT_CASE_H
#define WRITE_JUNIT_CASE_H

#include "model/report.h"
#include "write/junit_names.h"
#include "write/xml.h"

enum junit_outcome { JUNIT_PASS, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_SKIPPED, JUNIT_OUTCOME_COUNT };

static inline enum junit_outcome junit_outcome_of(const struct tg_run *run, const struct tg_test *test)
{
    if (test->status == TG_PASSED)
        return JUNIT_PASS;
    if (test->status == TG_SKIPPED || test->status == TG_XFAILED)
        return JUNIT_SKIPPED;
    return test->status == TG_ERRORED ? JUNIT_ERROR : test_is_red(run, test) ? JUNIT_FAILURE : JUNIT_PASS;
}

/* Under the pair last chosen in `names`. */
void junit_write_case(struct xml *xml, const struct junit_names *names, const struct tg_run *run,
                      const struct tg_test *test);

#endif
