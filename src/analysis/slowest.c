#include "analysis/slowest.h"

#include "base/memory.h"

#include <stdlib.h>

static int slower_first(const void *left, const void *right)
{
    const struct placed_test *a = left;
    const struct placed_test *b = right;
    if (a->test->duration != b->test->duration)
        return a->test->duration > b->test->duration ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

struct placed_test *slowest_tests(const struct tg_report *report, size_t *count)
{
    size_t total = 0;
    for (size_t r = 0; r < report->runs.count; r++)
        total += report->runs.items[r]->test_count;
    *count = 0;
    struct placed_test *tests = memory_new(total, sizeof *tests);
    if (!tests)
        return NULL;
    for (size_t r = 0; r < report->runs.count; r++) {
        struct tg_run *run = report->runs.items[r];
        for (size_t t = 0; t < run->test_count; t++) {
            if (run->tests[t]->duration >= 0) {
                tests[*count] = (struct placed_test){run, run->tests[t], *count};
                ++*count;
            }
        }
    }
    qsort(tests, *count, sizeof *tests, slower_first);
    return tests;
}
