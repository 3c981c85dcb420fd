/* The outcome of one testcase element. */
#ifndef READ_TESTCASE_H
#define READ_TESTCASE_H

#include "model/reading.h"
#include "write/junit_case.h"

#include <libxml/tree.h>

enum junit_dialect { DIALECT_OTHER, DIALECT_PYTEST, DIALECT_OURS };

/* What a testcase adds to the counters of its suite. */
struct case_counts {
    size_t elements[JUNIT_OUTCOME_COUNT]; /* of each kind; JUNIT_PASS is 1 when there is none */
    size_t teardowns;                     /* those of the errors that pytest met in a teardown */
};

/* Sets all of `test` but its names and its line. */
struct case_counts junit_read_case(const xmlNode *node, enum junit_dialect dialect, struct tg_test *test,
                                   struct reading *reading);

/* Sets the exception, message and details of a run's failure from a failure or error element. */
void junit_read_failure(const xmlNode *element, struct tg_test *failure, struct reading *reading);

#endif
