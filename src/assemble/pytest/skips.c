#include "assemble/pytest/family.h"

#include "base/memory.h"

#include <stdlib.h>

struct skip {
    struct span file;
    struct span reason;
    size_t count;
};

static int compare_spans(struct span a, struct span b)
{
    const int order = memcmp(a.start, b.start, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static int by_file_and_reason(const void *left, const void *right)
{
    const struct skip *a = left;
    const struct skip *b = right;
    const int order = compare_spans(a->file, b->file);
    return order ? order : compare_spans(a->reason, b->reason);
}

/* The index of the first skip that does not sort before `key`. */
static size_t lower_bound(const struct skip *skips, size_t count, const struct skip *key)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (by_file_and_reason(&skips[middle], key) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static bool fits(const struct skip *skip, const struct skip *key)
{
    return span_equal(skip->file, key->file) && span_equal(span_head(skip->reason, key->reason.length), key->reason);
}

/* Sorted, with each reason once in a file. Returns how many. */
static size_t gather(const struct open_run *run, struct skip *skips)
{
    size_t count = 0;
    for (size_t i = 0; i < run->summary_count; i++) {
        const struct summary_line *line = &run->summary[i];
        if (line->kind == EVENT_SKIP_SUMMARY)
            skips[count++] = (struct skip){span_of(line->id), span_of(line->message), line->count};
    }
    qsort(skips, count, sizeof *skips, by_file_and_reason);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct && by_file_and_reason(&skips[distinct - 1], &skips[i]) == 0)
            skips[distinct - 1].count += skips[i].count;
        else
            skips[distinct++] = skips[i];
    }
    return distinct;
}

void pytest_complete_skips(struct open_run *run)
{
    struct skip *skips = run->summary_count ? memory_new(run->summary_count, sizeof *skips) : NULL;
    if (!skips)
        return;
    const size_t count = gather(run, skips);
    /* A skip can be listed under a helper's file, so a file's reason goes to reasonless tests only if the numbers
     * agree. */
    struct table skipped_in = {0};
    for (size_t i = 0; count && i < run->execution_count; i++) {
        const struct tg_test *test = run->executions[i].test;
        size_t *tests = test->status == TG_SKIPPED ? table_at(&skipped_in, span_of(test->file)) : NULL;
        if (tests)
            *tests = *tests == NOT_FOUND ? 1 : *tests + 1;
    }
    for (size_t i = 0; count && i < run->execution_count; i++) {
        struct tg_test *test = run->executions[i].test;
        struct skip key = {span_of(test->file), span_of(test->extra->message), 0};
        if (test->status != TG_SKIPPED || (test->extra->message && !span_chop(&key.reason, "...")))
            continue;
        const size_t first = lower_bound(skips, count, &key);
        if (first < count && fits(&skips[first], &key) && (first + 1 == count || !fits(&skips[first + 1], &key)) &&
            (test->extra->message || skips[first].count == table_get(&skipped_in, key.file))) {
            test_set_message(run->assembly->arena, test, assembly_keep_line(run->assembly, skips[first].reason));
            open_run_decide(run, test->line, RULE("pytest.reason-from-summary"));
        }
    }
    table_free(&skipped_in);
    free(skips);
}
