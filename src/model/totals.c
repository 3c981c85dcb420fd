#include "model/totals.h"

struct totals report_totals(const struct tg_report *report)
{
    struct totals totals = {.runs = report->runs.count};
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        totals.states[run->state]++;
        totals.tests += run->test_count;
        totals.unnamed += run->unnamed;
        totals.hidden_failures += run_hidden_failure(run) != NULL;
        totals.duration += run_seconds(run);
        for (size_t t = 0; t < run->test_count; t++) {
            totals.statuses[run->tests[t]->status]++;
            totals.red += test_is_red(run, run->tests[t]);
            totals.flaky += test_is_flaky(run->tests[t]);
        }
    }
    return totals;
}

double run_seconds(const struct tg_run *run)
{
    if (run->duration >= 0)
        return run->duration;
    double sum = 0;
    for (size_t i = 0; i < run->test_count; i++)
        if (run->tests[i]->duration > 0)
            sum += run->tests[i]->duration;
    return sum;
}

const char *run_hidden_failure(const struct tg_run *run)
{
    if (run->state != TG_INCOMPLETE && !run->declared_failure)
        return NULL;
    for (size_t i = 0; i < run->test_count; i++)
        if (test_is_red(run, run->tests[i]))
            return NULL;
    if (run->state == TG_INCOMPLETE)
        return run->note ? run->note : "the run did not finish";
    return "the runner declared failure, but no failing test is named in this report";
}
