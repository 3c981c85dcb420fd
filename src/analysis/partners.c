#include "analysis/partners.h"

/* In a table of shortened keys, for one that several tests share. */
#define AMBIGUOUS (NOT_FOUND - 1)

static void pair(struct result *a, struct result *b)
{
    a->partner = b;
    b->partner = a;
}

/* A second chance for results that found no partner by their whole keys. */
struct loose_match {
    struct span (*shorten)(const struct result *result);
    bool (*accepts)(const struct result_set *before, const struct result *then, const struct result_set *after,
                    const struct result *now);
};

static void index_unpaired(const struct result_set *results, const struct loose_match *match, struct table *keys)
{
    for (size_t i = 0; i < results->count; i++) {
        size_t *index = results->items[i].partner ? NULL : table_at(keys, match->shorten(&results->items[i]));
        if (index)
            *index = *index == NOT_FOUND ? i : AMBIGUOUS;
    }
}

/* Pairs only what can be paired in one way. */
static void pair_loosely(struct result_set *before, struct result_set *after, const struct loose_match *match)
{
    struct table old_keys = {0};
    struct table new_keys = {0};
    index_unpaired(before, match, &old_keys);
    index_unpaired(after, match, &new_keys);
    for (size_t i = 0; i < after->count; i++) {
        struct result *now = &after->items[i];
        if (now->partner || table_get(&new_keys, match->shorten(now)) != i)
            continue;
        const size_t index = table_get(&old_keys, match->shorten(now));
        if (index < before->count && match->accepts(before, &before->items[index], after, now))
            pair(&before->items[index], now);
    }
    table_free(&old_keys);
    table_free(&new_keys);
}

static struct span key_without_package(const struct result *result)
{
    const struct span classname = span_head(result->key, span_find_byte(result->key, '\0'));
    return span_from(result->key, span_find_last_byte(classname, '.') + 1);
}

static bool extends(struct span longer, struct span shorter)
{
    return span_ends_span(longer, shorter) && span_at(longer, longer.length - shorter.length - 1) == '.';
}

/* How much of its package a classname shows depends on how the tests were started: "TestA" for a script, "test_a.TestA"
 * under discovery, "tests.test_a.TestA" from the top. */
static bool differs_in_package(const struct result_set *before, const struct result *then,
                               const struct result_set *after, const struct result *now)
{
    (void)before;
    (void)after;
    return extends(now->key, then->key) || extends(then->key, now->key);
}

static struct span key_without_log(const struct result *result)
{
    return span_head(result->key, result->key.length - sizeof(size_t));
}

/* A suite that is split among jobs is split anew as it grows. The test must be known to have left one log and to be new
 * in the other: among dots, it might have passed there. */
static bool has_moved(const struct result_set *before, const struct result *then, const struct result_set *after,
                      const struct result *now)
{
    return now->test != now->run->failure && result_set_would_show(after, then) && result_set_would_show(before, now);
}

void partners_find(struct result_set *before, struct result_set *after)
{
    for (size_t i = 0; i < after->count; i++) {
        const size_t index = table_get(&before->by_key, after->items[i].key);
        if (index != NOT_FOUND)
            pair(&before->items[index], &after->items[i]);
    }
    pair_loosely(before, after, &(struct loose_match){key_without_package, differs_in_package});
    pair_loosely(before, after, &(struct loose_match){key_without_log, has_moved});
}
