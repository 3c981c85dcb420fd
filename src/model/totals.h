/* Sums over runs, for the writers. */
#ifndef MODEL_TOTALS_H
#define MODEL_TOTALS_H

#include "model/report.h"

struct totals {
    size_t runs;
    size_t states[STATE_COUNT];
    size_t tests; /* this and the next three count named tests only */
    size_t statuses[STATUS_COUNT];
    size_t red;
    size_t flaky;
    size_t unnamed;
    size_t unnamed_statuses[STATUS_COUNT]; /* they add up to `unnamed`, and mean nothing after a selection */
    size_t excused;                        /* red tests that --known excuses; see analysis/verdict.h */
    size_t ignored;                        /* named failures in ignored runs */
    size_t accepted[STATUS_COUNT];         /* those two kinds together */
    double duration;
};

struct totals report_totals(const struct tg_report *report);

void totals_add_run(struct totals *totals, const struct tg_run *run);

void totals_add(struct totals *totals, const struct totals *more);

/* Named and unnamed tests together. */
static inline size_t totals_with_status(const struct totals *totals, enum tg_status status)
{
    return totals->statuses[status] + totals->unnamed_statuses[status];
}

/* Sets how many of the run's unnamed tests have each status: by its groups, else by its declared counts. */
void run_unnamed_statuses(const struct tg_run *run, size_t counts[STATUS_COUNT]);

/* Whether the runner's verbose option would name some of the run's unnamed tests. */
bool run_would_name_more(const struct tg_run *run);

/* Whether the run stands for an input or a command that failed, and not for anything in a log. */
bool run_is_our_own(const struct tg_run *run);
bool run_is_unreadable_input(const struct tg_run *run);

/* The declared duration, else the sum of the tests' durations. */
double run_seconds(const struct tg_run *run);

#endif
