/* One testsuite element on its way to being a run, verified against its counters. */
#ifndef READ_TESTSUITE_H
#define READ_TESTSUITE_H

#include "base/table.h"
#include "read/merge.h"
#include "read/own_suite.h"
#include "read/testcase.h"

enum counter { COUNTER_TESTS, COUNTER_FAILURES, COUNTER_ERRORS, COUNTER_SKIPPED };
enum { COUNTER_COUNT = COUNTER_SKIPPED + 1 };

/* Writers differ on whether a test with two outcomes counts twice, so what was found is a range. */
struct found {
    size_t fewest;
    size_t most;
};

struct junit_input {
    struct junit_input *outer; /* or NULL */
    struct reading *reading;
    struct tg_run *run;
    enum junit_dialect dialect;
    bool is_container; /* a testsuites element, or a suite with others in it */
    bool has_cases;
    bool has_bad_counter;
    bool counts_subtests;           /* `tests` may count passing subtests, which get no testcase */
    struct own_suite own;           /* in DIALECT_OURS */
    size_t declared[COUNTER_COUNT]; /* NOT_FOUND where the attribute is absent */
    struct found found[COUNTER_COUNT];
    size_t superseded;  /* testcases without an outcome whose test came again */
    size_t run_errors;  /* error testcases that stand for the run and not for a test */
    size_t inner_tests; /* in the suites within this one */
    size_t inner_reds;  /* likewise: failures and errors, found or declared */
    struct read_case *first;
    struct read_case *last;
    struct read_case **latest; /* the latest case of each id */
    size_t latest_capacity;
    struct table by_id; /* to an index into latest */
    struct arena cases;
};

/* NULL when memory runs out. */
struct junit_input *junit_input_open(struct reading *reading, struct junit_input *outer, const xmlNode *node,
                                     size_t line);
void junit_input_add_properties(struct junit_input *suite, const xmlNode *node);
void junit_input_add_case(struct junit_input *suite, const xmlNode *node, size_t line);
/* For a failure or error element that stands in the suite itself. */
void junit_input_add_failure(struct junit_input *suite, const xmlNode *node, size_t line);

/* Frees the suite and returns its run, without a number; or NULL if it only held other suites, which account for its
 * counters. `whole` says that its end tag was seen. */
struct tg_run *junit_input_close(struct junit_input *suite, bool whole);

#endif
