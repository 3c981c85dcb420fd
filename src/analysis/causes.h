/* Tests grouped by why they failed, or why they were skipped. */
#ifndef ANALYSIS_CAUSES_H
#define ANALYSIS_CAUSES_H

#include "model/report.h"

struct cause_member {
    const struct tg_run *run;
    const struct tg_test *test;
    size_t order;     /* in the report */
    const char *envs; /* "fails in py311, not in py312", after causes_fold_envs; else NULL */
    struct cause_member *next;
};

struct cause {
    struct cause_member *first; /* never NULL; its test speaks for the group */
    struct cause_member *last;
    size_t count;
    bool varies; /* the messages differ in what is masked */
};

/* The commonest first, ties in report order, and tests without a reason last. */
struct causes {
    struct cause *items;
    size_t count;
    size_t capacity;
    size_t tests; /* in all groups */
    struct arena arena;
};

/* Red tests that share their cause_text. Assertions that differ only in their numbers also stand together, if they
 * failed at the same place. */
struct causes causes_of_failures(const struct tg_report *report);

/* The same without those that --known excuses. */
struct causes causes_of_unexcused(const struct tg_report *report, const tg_options *options);

/* The runs that have a run_failure_note. Each member's test is the run's `failure`, or one made of that note.
 * A log without a run that ends in failure is among them, as a run with the number 0. */
struct causes causes_of_runs(const struct tg_report *report);

/* Skipped tests, by their exact reason. */
struct causes causes_of_skips(const struct tg_report *report);

/* Puts the commonest first again, after members have been removed. */
void causes_sort(struct causes *causes);

void causes_free(struct causes *causes);

#endif
