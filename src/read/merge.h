/* Runners write several testcases for one execution of a test, and a run holds one record for it. */
#ifndef READ_MERGE_H
#define READ_MERGE_H

#include "model/report.h"

struct read_case {
    struct tg_test *test;
    struct read_case *next;      /* in the suite */
    struct read_case *same;      /* the latest earlier one with the same id, or NULL */
    bool is_part;                /* a subtest, teardown or cleanup, which belongs to `same` if that failed */
    bool absorbed;               /* has become a part or an earlier attempt of another; the rest is the merger's */
    struct read_case *whole;     /* the case that this one is a part of */
    struct read_case *next_part; /* from a whole, through its parts */
    struct tg_test *last_retry;
};

/* Sets run->tests. With `reruns`, a case without an outcome that recurs was an attempt that failed. */
void junit_merge_cases(struct read_case *first, bool reruns, size_t max_output, struct tg_run *run,
                       struct arena *arena);

#endif
