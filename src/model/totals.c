#include "model/totals.h"

#include "base/memory.h"

static size_t declared(const struct tg_run *run, enum tg_status status)
{
    static const char *const words[STATUS_COUNT][2] = {[TG_FAILED] = {"failed", "failures"},
                                                       [TG_ERRORED] = {"error", "errors"},
                                                       [TG_SKIPPED] = {"skipped", "SKIP"},
                                                       [TG_XFAILED] = {"xfailed", "expected failures"},
                                                       [TG_XPASSED] = {"xpassed", "unexpected successes"}};
    for (size_t i = 0; i < run->declared_count; i++)
        for (size_t w = 0; w < COUNT_OF(words[status]); w++)
            if (words[status][w] && strcmp(run->declared[i].word, words[status][w]) == 0)
                return run->declared[i].count;
    return 0;
}

void run_unnamed_statuses(const struct tg_run *run, size_t counts[STATUS_COUNT])
{
    memset(counts, 0, STATUS_COUNT * sizeof *counts);
    for (size_t i = 0; i < run->unnamed_group_count; i++)
        counts[run->unnamed_groups[i].status] += run->unnamed_groups[i].count;
    if (run->unnamed_group_count || !run->unnamed)
        return;

    size_t named[STATUS_COUNT] = {0};
    for (size_t i = 0; i < run->test_count + run->unselected_count; i++)
        named[run->tests[i]->status]++;
    size_t left = run->unnamed;
    for (enum tg_status status = TG_FAILED; status <= TG_XPASSED; status++) {
        /* A runner names all its failures or none; a larger count than the names means subtests. */
        if (status_is_bad(status) && named[TG_FAILED] + named[TG_ERRORED])
            continue;
        const size_t count = declared(run, status);
        const size_t missing = count > named[status] ? count - named[status] : 0;
        counts[status] = missing < left ? missing : left;
        left -= counts[status];
    }
    counts[TG_PASSED] = left;
}

void totals_add_run(struct totals *totals, const struct tg_run *run)
{
    totals->runs++;
    totals->states[run->state]++;
    totals->tests += run->test_count;
    totals->unnamed += run->unnamed;
    totals->duration += run_seconds(run);
    for (size_t t = 0; t < run->test_count; t++) {
        totals->statuses[run->tests[t]->status]++;
        totals->red += test_is_red(run, run->tests[t]);
        totals->flaky += test_is_flaky(run->tests[t]);
        if (test_is_ignored(run, run->tests[t])) {
            totals->ignored++;
            totals->accepted[run->tests[t]->status]++;
        }
    }
    size_t unnamed[STATUS_COUNT];
    run_unnamed_statuses(run, unnamed);
    for (size_t status = 0; status < STATUS_COUNT; status++)
        totals->unnamed_statuses[status] += unnamed[status];
}

void totals_add(struct totals *totals, const struct totals *more)
{
    totals->runs += more->runs;
    totals->tests += more->tests;
    totals->red += more->red;
    totals->flaky += more->flaky;
    totals->unnamed += more->unnamed;
    totals->excused += more->excused;
    totals->ignored += more->ignored;
    totals->duration += more->duration;
    for (size_t state = 0; state < STATE_COUNT; state++)
        totals->states[state] += more->states[state];
    for (size_t status = 0; status < STATUS_COUNT; status++) {
        totals->statuses[status] += more->statuses[status];
        totals->unnamed_statuses[status] += more->unnamed_statuses[status];
        totals->accepted[status] += more->accepted[status];
    }
}

/* A verbose run names every pass, and leaves only some skips and collection errors without a name. */
bool run_would_name_more(const struct tg_run *run)
{
    struct totals totals = {0};
    totals_add_run(&totals, run);
    const size_t skips = totals.unnamed_statuses[TG_SKIPPED];
    const bool is_verbose = totals.tests > totals.red;
    return run->runner->verbose_option &&
           (run->unnamed > skips + totals.unnamed_statuses[TG_ERRORED] || (skips && !is_verbose));
}

bool run_is_our_own(const struct tg_run *run)
{
    return strcmp(run->runner->name, "testglean") == 0;
}

bool run_is_unreadable_input(const struct tg_run *run)
{
    return run->failure && run_is_our_own(run) && strcmp(run->failure->name, "unreadable input") == 0;
}

struct totals report_totals(const struct tg_report *report)
{
    struct totals totals = {0};
    for (size_t r = 0; r < report->runs.count; r++)
        totals_add_run(&totals, report->runs.items[r]);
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
