/* Sums over runs, for the writers. */
#ifndef MODEL_TOTALS_H
#define MODEL_TOTALS_H

#include "model/report.h"

struct totals {
    size_t runs;
    size_t states[STATE_COUNT];
    size_t tests; /* named ones */
    size_t statuses[STATUS_COUNT];
    size_t red;
    size_t flaky;
    size_t unnamed;
    size_t hidden_failures; /* runs for which run_hidden_failure has something to say */
    double duration;
};

struct totals report_totals(const struct tg_report *report);

/* The declared duration, else the sum of the tests' durations. */
double run_seconds(const struct tg_run *run);

/* A report is never greener than the run. If the run died or declared failure and none of its tests is red, this is
 * the sentence that a writer must show as an error; otherwise NULL. */
const char *run_hidden_failure(const struct tg_run *run);

#endif
