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
    size_t hidden_failures;                /* runs for which run_hidden_failure has something to say */
    size_t failed_runs;
    size_t excused;      /* red tests that --known excuses; see analysis/known.h */
    size_t excused_runs; /* failed runs that it excuses whole */
    double duration;
};

struct totals report_totals(const struct tg_report *report);

void totals_add_run(struct totals *totals, const struct tg_run *run);

void totals_add(struct totals *totals, const struct totals *more);

/* Whether anything failed that is not excused. */
static inline bool totals_failed(const struct totals *totals)
{
    return totals->failed_runs > totals->excused_runs;
}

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

/* A report is never greener than the run. If the run has a `failure`, or if it died or declared failure and none of its
 * named tests is red, this is the sentence that a writer must show as an error; otherwise NULL. */
const char *run_hidden_failure(const struct tg_run *run);

/* The same, and also the note of a run that died after a test was red. */
const char *run_failure_note(const struct tg_run *run);

#endif
