#include "analysis/select.h"

#include "analysis/slowest.h"
#include "base/memory.h"
#include "base/pattern.h"
#include "model/totals.h"

#include <stdlib.h>

void selector_open(struct selector *selector, const tg_options *options)
{
    selector->options = options;
    selector->match = options->match ? pattern_new(options->match, PATTERN_USER, NULL) : NULL;
}

bool selector_accepts(const struct selector *selector, const char *id, enum tg_status status, bool flaky)
{
    const unsigned wanted = selector->options->statuses;
    if (wanted && !(wanted & (1U << status | (flaky ? SELECT_FLAKY : 0U))))
        return false;
    return !selector->match || (!pattern_gave_up(selector->match) && pattern_match(selector->match, span_of(id)));
}

bool selector_accepts_env(const struct selector *selector, const char *env)
{
    for (const struct env_name *wanted = selector->options->envs; env && wanted; wanted = wanted->next)
        if (strcmp(env, wanted->name) == 0)
            return true;
    return !selector->options->envs;
}

bool selector_accepts_run(const struct selector *selector, const struct tg_run *run)
{
    return selector_accepts_env(selector, run->env) || run_is_our_own(run);
}

enum tg_error selector_close(struct selector *selector)
{
    const bool gave_up = pattern_gave_up(selector->match);
    pattern_free(selector->match);
    selector->match = NULL;
    if (!gave_up)
        return TG_OK;
    diagnose(selector->options, TG_SEVERITY_ERROR, "--match", 0, "the pattern backtracks too much; simplify it");
    return TG_ERROR_ARGUMENT;
}

static void keep_envs(tg_report *report, const struct selector *selector)
{
    struct empty_log *empty = report->empty_logs;
    size_t kept = 0;
    for (size_t r = 0; r <= report->runs.count; r++) {
        for (; empty && empty->position <= r; empty = empty->next)
            empty->position = kept;
        if (r < report->runs.count && selector_accepts_run(selector, report->runs.items[r]))
            report->runs.items[kept++] = report->runs.items[r];
    }
    report->runs.count = kept;
}

/* Keeps the test at `index`, which follows those kept so far. The others stay behind them, for the verdict. */
static void keep_test(struct tg_run *run, size_t index)
{
    struct tg_test *test = run->tests[index];
    run->tests[index] = run->tests[run->test_count];
    run->tests[run->test_count++] = test;
    run->unselected_count--;
}

/* Returns how many tests were selected until now. */
static size_t unselect_all(struct tg_run *run)
{
    const size_t count = run->test_count;
    run->unselected_count += count;
    run->test_count = 0;
    return count;
}

/* Within each run, the tests that are left stand slowest first. */
static void keep_slowest(tg_report *report, size_t most)
{
    size_t count = 0;
    struct placed_test *slowest = slowest_tests(report, &count);
    if (!slowest)
        return;
    for (size_t r = 0; r < report->runs.count; r++) {
        struct tg_run *run = report->runs.items[r];
        for (size_t t = 0, candidates = unselect_all(run); t < candidates; t++)
            if (run->tests[t]->duration >= 0)
                keep_test(run, t);
        unselect_all(run);
    }
    for (size_t i = 0; i < count; i++)
        slowest[i].run->tests[slowest[i].run->test_count++] = slowest[i].test;
    for (size_t i = 0; i < count; i++)
        --*(i < most ? &slowest[i].run->unselected_count : &slowest[i].run->test_count);
    free(slowest);
}

enum tg_error tg_report_select(tg_report *report, const tg_options *options)
{
    const size_t failures = memory_failures();
    options = options_or_defaults(options);
    struct selector selector;
    selector_open(&selector, options);
    keep_envs(report, &selector);
    for (size_t r = 0; (options->statuses || options->match) && r < report->runs.count; r++) {
        struct tg_run *run = report->runs.items[r];
        for (size_t t = 0, candidates = unselect_all(run); t < candidates; t++)
            if (selector_accepts(&selector, run->tests[t]->id, run->tests[t]->status, test_is_flaky(run->tests[t])))
                keep_test(run, t);
    }
    if (options->slowest)
        keep_slowest(report, options->slowest);
    const enum tg_error error = selector_close(&selector);
    return memory_failures() == failures ? error : TG_ERROR_MEMORY;
}
