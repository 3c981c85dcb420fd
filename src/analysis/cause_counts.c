#include "analysis/cause_counts.h"

#include "base/memory.h"

#include <stdlib.h>

void cause_counts_start_log(struct cause_counts *counts, const char *source)
{
    counts->source = source;
    counts->logs++;
    counts->commonest = NULL;
    counts->commonest_count = 0;
}

static struct cause_count *count_of(struct cause_counts *counts, struct span cause)
{
    const size_t index = table_get(&counts->by_cause, cause);
    if (index != NOT_FOUND)
        return &counts->items[index];
    struct cause_count *items = memory_grow(counts->items, counts->count, &counts->capacity, sizeof *items);
    if (!items)
        return NULL;
    counts->items = items;
    struct cause_count *item = &items[counts->count];
    *item = (struct cause_count){.cause = arena_text_or_null(&counts->arena, cause), .order = counts->count};
    table_put(&counts->by_cause, span_of(item->cause), counts->count++);
    return item;
}

static void add_source(struct cause_counts *counts, struct cause_count *item)
{
    item->latest_log = counts->logs;
    item->in_that_log = 0;
    struct cause_source *source = arena_new(&counts->arena, 1, sizeof *source);
    if (!source)
        return;
    source->source = counts->source;
    *(item->sources ? &item->last_source->next : &item->sources) = source;
    item->last_source = source;
    item->source_count++;
}

void cause_counts_add(struct cause_counts *counts, const char *cause, bool is_test)
{
    struct cause_count *item = count_of(counts, span_of(cause));
    if (!item)
        return;
    ++*(is_test ? &item->tests : &item->runs);
    if (item->latest_log != counts->logs)
        add_source(counts, item);
    if (++item->in_that_log > counts->commonest_count && item->cause) {
        counts->commonest = item->cause;
        counts->commonest_count = item->in_that_log;
    }
}

static int commoner_first(const void *left, const void *right)
{
    const struct cause_count *a = left;
    const struct cause_count *b = right;
    if (a->source_count != b->source_count)
        return a->source_count > b->source_count ? -1 : 1;
    if (a->tests + a->runs != b->tests + b->runs)
        return a->tests + a->runs > b->tests + b->runs ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

void cause_counts_sort(struct cause_counts *counts)
{
    table_free(&counts->by_cause);
    if (counts->count)
        qsort(counts->items, counts->count, sizeof *counts->items, commoner_first);
}

void cause_counts_free(struct cause_counts *counts)
{
    free(counts->items);
    table_free(&counts->by_cause);
    arena_free(&counts->arena);
    *counts = (struct cause_counts){0};
}
