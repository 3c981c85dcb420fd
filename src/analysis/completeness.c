#include "analysis/completeness.h"

#include "base/memory.h"

static size_t declared_sum(const struct tg_run *run, const char *const *words, size_t word_count)
{
    size_t sum = 0;
    for (size_t i = 0; i < run->declared_count; i++)
        for (size_t w = 0; w < word_count; w++)
            if (strcmp(run->declared[i].word, words[w]) == 0 &&
                __builtin_add_overflow(sum, run->declared[i].count, &sum))
                return SIZE_MAX;
    return sum;
}

size_t run_declared_failures(const struct tg_run *run)
{
    static const char *const words[] = {"failed", "failures", "error", "errors", "unexpected successes"};
    return declared_sum(run, words, COUNT_OF(words));
}

static bool names_a_failure(const struct tg_run *run)
{
    for (size_t i = 0; i < run->test_count; i++)
        if (status_is_bad(run->tests[i]->status) || run->tests[i]->status == TG_XPASSED)
            return true;
    return run->retried;
}

bool run_lacks_tests(const struct tg_run *run)
{
    static const char *const total[] = {"tests"};
    static const char *const passes[] = {"passed", "xpassed"};
    size_t fewest = declared_sum(run, total, COUNT_OF(total));
    size_t candidates = run->test_count + run->retried;
    if (!fewest) {
        /* pytest declares no total, and counts subtests and teardowns among its failures, errors and skips. */
        fewest = declared_sum(run, passes, COUNT_OF(passes));
        for (size_t i = 0; i < run->test_count; i++)
            candidates -= run->tests[i]->status == TG_SKIPPED || run->tests[i]->status == TG_XFAILED;
    }
    if (fewest > candidates && fewest - candidates > run->unnamed)
        return true;
    return !run->unnamed && run_declared_failures(run) && !names_a_failure(run);
}

bool run_names_all(const struct tg_run *run)
{
    return run->state == TG_VERIFIED && !run->unnamed && !run->stopped_early && !run->doubt && !run_lacks_tests(run);
}
