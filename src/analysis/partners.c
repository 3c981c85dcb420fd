#include "analysis/partners.h"

#include "base/memory.h"

#include <stdlib.h>

/* In a table of shortened keys, for one that several tests share. */
#define AMBIGUOUS (NOT_FOUND - 1)

static void pair(struct result *a, struct result *b)
{
    a->partner = b;
    b->partner = a;
}

static struct span key_without_package(const struct result *result)
{
    const struct span classname = span_head(result->key, span_find_byte(result->key, '\0'));
    return span_from(result->key, span_find_last_byte(classname, '.') + 1);
}

static void index_unpaired(const struct result_set *results, struct table *keys)
{
    for (size_t i = 0; i < results->count; i++) {
        size_t *index = results->items[i].partner ? NULL : table_at(keys, key_without_package(&results->items[i]));
        if (index)
            *index = *index == NOT_FOUND ? i : AMBIGUOUS;
    }
}

static bool extends(struct span longer, struct span shorter)
{
    return span_ends_span(longer, shorter) && span_at(longer, longer.length - shorter.length - 1) == '.';
}

/* How much of its package a classname shows depends on how the tests were started: "TestA" for a script, "test_a.TestA"
 * under discovery, "tests.test_a.TestA" from the top. This pairs only what can be paired in one way. */
static void pair_across_packages(struct result_set *before, struct result_set *after)
{
    struct table old_keys = {0};
    struct table new_keys = {0};
    index_unpaired(before, &old_keys);
    index_unpaired(after, &new_keys);
    for (size_t i = 0; i < after->count; i++) {
        struct result *now = &after->items[i];
        if (now->partner || table_get(&new_keys, key_without_package(now)) != i)
            continue;
        const size_t index = table_get(&old_keys, key_without_package(now));
        if (index < before->count &&
            (extends(now->key, before->items[index].key) || extends(before->items[index].key, now->key)))
            pair(&before->items[index], now);
    }
    table_free(&old_keys);
    table_free(&new_keys);
}

/* A suite that is split among jobs is split anew as it grows, and a job is a log or an env. The test must be known to
 * have left one and to be new in the other: among dots, it might have passed there. */
static bool may_have_moved(const struct result *result, const struct result_set *other)
{
    return !result->partner && result->test != result->run->failure && result_set_would_show(other, result);
}

/* Where a matrix runs each shard several times, a test moves in all of them, and the results pair up in order. */
static void pair_moved(struct result_set *before, struct result_set *after)
{
    struct table latest = {0}; /* by names, to an old result that is still free */
    size_t *previous = memory_new(before->count, sizeof *previous);
    for (size_t i = 0; previous && i < before->count; i++) {
        size_t *index =
            may_have_moved(&before->items[i], after) ? table_at(&latest, result_names(&before->items[i])) : NULL;
        if (index) {
            previous[i] = *index;
            *index = i;
        }
    }
    for (size_t i = after->count; previous && i-- > 0;) {
        struct result *now = &after->items[i];
        const size_t index = may_have_moved(now, before) ? table_get(&latest, result_names(now)) : NOT_FOUND;
        if (index != NOT_FOUND) {
            pair(&before->items[index], now);
            table_put(&latest, result_names(now), previous[index]);
        }
    }
    table_free(&latest);
    free(previous);
}

void partners_find(struct result_set *before, struct result_set *after)
{
    for (size_t i = 0; i < after->count; i++) {
        const size_t index = table_get(&before->by_key, after->items[i].key);
        if (index != NOT_FOUND)
            pair(&before->items[index], &after->items[i]);
    }
    pair_across_packages(before, after);
    pair_moved(before, after);
}
