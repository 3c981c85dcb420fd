/* The reasons for skips, which the short summary lists by file and not by test. */
#include "base/memory.h"
#include "runners/pytest/pytest.h"
#include "runners/pytest/summary_line.h"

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

/* "SKIPPED [2] a.py:14: why" */
static bool read_skip(struct session *session, size_t index, struct skip *skip)
{
    static const char skip_pattern[] = "^\\[(?<count>\\d++)\\] (?<file>.+?\\.\\w++)(?::\\d++)?: (?<reason>.*+)";
    struct summary_line line;
    const bool is_skip = range_line(session->range, index)->role == ROLE_SUMMARY &&
                         span_starts(range_text(session->range, index), "SKIP") &&
                         summary_line_read(range_text(session->range, index), &line);
    const struct pattern *match =
        is_skip ? patterns_match(&session->builder->assembly->patterns, skip_pattern, line.rest) : NULL;
    if (!match)
        return false;
    struct span count = pattern_group(match, "count");
    *skip = (struct skip){pattern_group(match, "file"), .reason = pattern_group(match, "reason")};
    return span_take_count(&count, &skip->count);
}

/* Sorted, with each reason once in a file. Returns how many. */
static size_t gather(struct session *session, struct skip *skips)
{
    size_t count = 0;
    for (size_t i = session->summary; i < session->summary_end; i++)
        count += read_skip(session, i, &skips[count]);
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

/* Completes the reasons that result lines cut short or left out, wherever only one listed can be meant. A skip can be
 * listed under a helper's file, so a file's reason goes to tests without any only if the numbers agree. */
void pytest_complete_skips(struct session *session)
{
    struct builder *builder = session->builder;
    struct skip *skips = session->summary < session->summary_end && session->found[TG_SKIPPED]
                             ? memory_new(session->summary_end - session->summary, sizeof *skips)
                             : NULL;
    if (!skips)
        return;
    const size_t count = gather(session, skips);
    struct table skipped_in = {0};
    for (size_t i = 0; count && i < builder->test_count; i++) {
        size_t *tests =
            builder->tests[i]->status == TG_SKIPPED ? table_at(&skipped_in, span_of(builder->tests[i]->file)) : NULL;
        if (tests)
            *tests = *tests == NOT_FOUND ? 1 : *tests + 1;
    }
    for (size_t i = 0; count && i < builder->test_count; i++) {
        struct tg_test *test = builder->tests[i];
        struct skip key = {span_of(test->file), span_of(test->extra->message), 0};
        if (test->status != TG_SKIPPED || (test->extra->message && !span_chop(&key.reason, "...")))
            continue;
        const size_t first = lower_bound(skips, count, &key);
        if (first < count && fits(&skips[first], &key) && (first + 1 == count || !fits(&skips[first + 1], &key)) &&
            (test->extra->message || skips[first].count == table_get(&skipped_in, key.file)))
            test_set_message(builder->assembly, test, skips[first].reason);
    }
    table_free(&skipped_in);
    free(skips);
}
