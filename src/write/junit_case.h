/* One testcase element. */
#ifndef WRITE_JUNIT_CASE_H
#define WRITE_JUNIT_CASE_H

#include "model/report.h"
#include "write/junit_names.h"
#include "write/xml.h"

enum junit_outcome { JUNIT_PASS, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_SKIPPED, JUNIT_OUTCOME_COUNT };

enum junit_outcome junit_outcome_of(const struct tg_run *run, const struct tg_test *test);

/* Under the pair last chosen in `names`. */
void junit_write_case(struct xml *xml, const struct junit_names *names, const struct tg_run *run,
                      const struct tg_test *test);

#endif
