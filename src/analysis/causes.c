#include "analysis/causes.h"

#include "analysis/cause_text.h"
#include "analysis/verdict.h"
#include "base/memory.h"
#include "base/table.h"

#include <stdlib.h>

struct grouping {
    struct causes causes;
    struct table by_text;  /* to an index into the causes */
    struct table by_shape; /* likewise, by cause_at_place */
    struct buffer key;
};

static bool has_reason(const struct tg_test *test)
{
    return test->extra->exception || test->extra->message;
}

/* Without a reason to go by, only the status tells two outcomes apart. */
static void set_text(struct buffer *key, const struct tg_test *test)
{
    if (!has_reason(test))
        buffer_set(key, span_of(status_name(test->status)));
    else if (test->status == TG_SKIPPED)
        buffer_set(key, span_of(test->extra->message));
    else
        cause_text(key, test);
    buffer_add_byte(key, has_reason(test) ? '\n' : '\0');
}

/* False if the test may only join those with the very same text. */
static bool set_shape(struct buffer *key, const struct tg_test *test)
{
    return test->status != TG_SKIPPED && cause_at_place(key, test);
}

/* The index under the current key, which becomes `fresh` if there is none. */
static size_t look_up(struct grouping *grouping, struct table *table, size_t fresh)
{
    const struct span key = buffer_span(&grouping->key);
    const size_t index = table_get(table, key);
    if (index != NOT_FOUND)
        return index;
    char *copy = arena_new(&grouping->causes.arena, key.length + 1, 1);
    if (copy)
        table_put(table, (struct span){memcpy(copy, key.start, key.length), key.length}, fresh);
    return fresh;
}

static size_t index_of(struct grouping *grouping, const struct tg_test *test)
{
    size_t index = NOT_FOUND;
    if (set_shape(&grouping->key, test))
        index = table_get(&grouping->by_shape, buffer_span(&grouping->key));
    if (index != NOT_FOUND)
        return index;
    set_text(&grouping->key, test);
    index = look_up(grouping, &grouping->by_text, grouping->causes.count);
    return set_shape(&grouping->key, test) ? look_up(grouping, &grouping->by_shape, index) : index;
}

static void add_member(struct grouping *grouping, struct cause_member found)
{
    struct causes *causes = &grouping->causes;
    struct cause *items = memory_grow(causes->items, causes->count, &causes->capacity, sizeof *items);
    if (!items)
        return;
    causes->items = items;
    struct cause_member *member = arena_new(&causes->arena, 1, sizeof *member);
    if (!member)
        return;
    *member = found;
    causes->tests++;

    const size_t index = index_of(grouping, found.test);
    if (index == causes->count) {
        items[causes->count++] = (struct cause){.first = member, .last = member, .count = 1};
        return;
    }
    struct cause *cause = &items[index];
    cause->last->next = member;
    cause->last = member;
    cause->count++;
    if (!span_equal(span_of(cause->first->test->extra->message), span_of(found.test->extra->message)))
        cause->varies = true;
}

static int commoner_first(const void *left, const void *right)
{
    const struct cause *a = left;
    const struct cause *b = right;
    if (has_reason(a->first->test) != has_reason(b->first->test))
        return has_reason(a->first->test) ? -1 : 1;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->first->order < b->first->order ? -1 : 1;
}

void causes_sort(struct causes *causes)
{
    if (causes->count)
        qsort(causes->items, causes->count, sizeof(struct cause), commoner_first);
}

static struct causes finish(struct grouping *grouping)
{
    causes_sort(&grouping->causes);
    table_free(&grouping->by_text);
    table_free(&grouping->by_shape);
    buffer_free(&grouping->key);
    return grouping->causes;
}

typedef bool test_filter(const tg_options *options, const struct tg_run *run, const struct tg_test *test);

static struct causes group(const struct tg_report *report, test_filter *wanted, const tg_options *options)
{
    struct grouping grouping = {0};
    size_t order = 0;
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        for (size_t t = 0; t < run->test_count; t++, order++)
            if (wanted(options, run, run->tests[t]))
                add_member(&grouping, (struct cause_member){run, run->tests[t], order, NULL, NULL});
    }
    return finish(&grouping);
}

static bool is_unexcused(const tg_options *options, const struct tg_run *run, const struct tg_test *test)
{
    return test_is_red(run, test) && !known_excuses(options, run, test);
}

struct causes causes_of_failures(const struct tg_report *report)
{
    return group(report, is_unexcused, options_or_defaults(NULL));
}

struct causes causes_of_unexcused(const struct tg_report *report, const tg_options *options)
{
    return group(report, is_unexcused, options);
}

static bool is_skipped(const tg_options *options, const struct tg_run *run, const struct tg_test *test)
{
    (void)options;
    (void)run;
    return test->status == TG_SKIPPED;
}

struct causes causes_of_skips(const struct tg_report *report)
{
    return group(report, is_skipped, NULL);
}

static const struct tg_test *failure_of(const struct tg_run *run, struct arena *arena)
{
    const char *const note = run_failure_note(run);
    if (run->failure || !note)
        return run->failure;
    struct tg_run copy = *run;
    return run_add_failure(arena, &copy, run->state == TG_INCOMPLETE ? "incomplete run" : "failed run", note);
}

static void add_empty_log(struct grouping *grouping, const struct empty_log *log, size_t order)
{
    const struct tg_run *stand_in = run_new(&grouping->causes.arena, runner_named("testglean"), log->source, 0);
    if (stand_in)
        add_member(grouping, (struct cause_member){stand_in, log->failure, order, NULL, NULL});
}

struct causes causes_of_runs(const struct tg_report *report)
{
    struct grouping grouping = {0};
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_test *failure = failure_of(report->runs.items[r], &grouping.causes.arena);
        if (failure)
            add_member(&grouping, (struct cause_member){report->runs.items[r], failure, r, NULL, NULL});
    }
    size_t order = report->runs.count;
    for (const struct empty_log *log = report->empty_logs; log; log = log->next)
        if (log->failure)
            add_empty_log(&grouping, log, order++);
    return finish(&grouping);
}

void causes_free(struct causes *causes)
{
    free(causes->items);
    arena_free(&causes->arena);
    *causes = (struct causes){0};
}
