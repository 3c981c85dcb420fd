#include "analysis/side.h"

#include "analysis/identity.h"
#include "analysis/listing.h"
#include "base/memory.h"

#include <stdlib.h>

enum { DEEPEST_PACKAGE = 16, MOST_SCOPES = 2 * DEEPEST_PACKAGE };

/* In a table of short names, for one that several tests share. */
#define AMBIGUOUS (NOT_FOUND - 1)

/* Of "a.b.C": a, a.b and a.b.C; and b and C, since unittest may name a failed import by its last part alone. */
static size_t scopes_of(const struct tg_test *test, struct span scopes[MOST_SCOPES])
{
    const struct span classname = identity_classname(test);
    struct span rest = classname;
    size_t count = 0;
    for (struct span part; count < MOST_SCOPES && span_split(&rest, '.', &part);) {
        scopes[count++] = part;
        scopes[count++] = span_head(classname, (size_t)(part.start - classname.start) + part.length);
    }
    return count;
}

static struct span keep_scratch(struct side *side)
{
    const struct span text = buffer_span(&side->scratch);
    char *copy = arena_new(&side->texts, text.length, 1);
    return copy ? (struct span){memcpy(copy, text.start, text.length), text.length} : NO_SPAN;
}

static void add_result(struct side *side, const struct tg_run *run, const struct tg_test *test)
{
    identity_key(&side->scratch, run, test);
    size_t index = table_get(&side->by_key, buffer_span(&side->scratch));
    if (index == NOT_FOUND) {
        index = side->count++;
        side->results[index].key = keep_scratch(side);
        table_put(&side->by_key, side->results[index].key, index);
    }
    side->results[index].run = run;
    side->results[index].test = test;
}

static void add_run(struct side *side, const struct tg_run *run)
{
    const char *last_classname = NULL;
    for (size_t t = 0; t < run->test_count; t++) {
        const struct tg_test *test = run->tests[t];
        add_result(side, run, test);
        if (identity_scope(&side->scratch, run, test)) {
            if (!span_starts(span_of(test->name), "tearDown"))
                table_put(&side->barred, keep_scratch(side), 0);
        } else if (!last_classname || strcmp(last_classname, test->classname) != 0) {
            struct span scopes[MOST_SCOPES];
            for (size_t i = scopes_of(test, scopes); i-- > 0;)
                table_put(&side->ran, scopes[i], 0);
            last_classname = test->classname;
        }
    }
    /* One collection error stops pytest before it runs any test of any file. */
    const bool never_started = run->runner->collects && !last_classname && tg_run_failed(run);
    if (never_started || !run_names_all(run))
        side->names_all = false;
}

void side_fill(struct side *side, const struct tg_report *report)
{
    size_t total = 0;
    for (size_t r = 0; r < report->runs.count; r++)
        total += report->runs.items[r]->test_count;
    side->results = memory_new(total, sizeof *side->results);
    side->names_all = report->runs.count > 0;
    for (size_t r = 0; side->results && r < report->runs.count; r++)
        add_run(side, report->runs.items[r]);
}

/* The key from the last part of its classname on. */
static struct span short_key(const struct result *result)
{
    const struct span classname = span_head(result->key, span_find_byte(result->key, '\0'));
    const size_t dot = span_find_last_byte(classname, '.');
    return dot == NOT_FOUND ? result->key : span_from(result->key, dot + 1);
}

static void index_unpaired(const struct side *side, struct table *short_keys)
{
    for (size_t i = 0; i < side->count; i++) {
        size_t *index = side->results[i].partner ? NULL : table_at(short_keys, short_key(&side->results[i]));
        if (index)
            *index = *index == NOT_FOUND ? i : AMBIGUOUS;
    }
}

static bool extends(struct span longer, struct span shorter)
{
    return span_ends_span(longer, shorter) && span_at(longer, longer.length - shorter.length - 1) == '.';
}

static void pair(struct result *a, struct result *b)
{
    a->partner = b;
    b->partner = a;
}

/* How much of its package a classname shows depends on how the tests were started: "TestA" for a script, "test_a.TestA"
 * under discovery, "tests.test_a.TestA" from the top. Such names pair up where there is only one way to pair them. */
static void pair_across_packages(struct side *before, struct side *after)
{
    struct table old_keys = {0};
    struct table new_keys = {0};
    index_unpaired(before, &old_keys);
    index_unpaired(after, &new_keys);
    for (size_t i = 0; i < after->count; i++) {
        struct result *now = &after->results[i];
        if (now->partner || table_get(&new_keys, short_key(now)) != i)
            continue;
        const size_t index = table_get(&old_keys, short_key(now));
        if (index >= before->count)
            continue;
        struct result *then = &before->results[index];
        if (extends(now->key, then->key) || extends(then->key, now->key))
            pair(then, now);
    }
    table_free(&old_keys);
    table_free(&new_keys);
}

void side_pair(struct side *before, struct side *after)
{
    for (size_t i = 0; i < after->count; i++) {
        const size_t index = table_get(&before->by_key, after->results[i].key);
        if (index != NOT_FOUND)
            pair(&before->results[index], &after->results[i]);
    }
    pair_across_packages(before, after);
}

bool side_would_show(const struct side *side, const struct result *result)
{
    struct span scopes[MOST_SCOPES];
    for (size_t i = side->barred.count ? scopes_of(result->test, scopes) : 0; i-- > 0;)
        if (table_get(&side->barred, scopes[i]) != NOT_FOUND)
            return false;
    return side->names_all;
}

bool side_got_past(struct side *side, const struct result *result)
{
    return status_is_bad(result->test->status) && identity_scope(&side->scratch, result->run, result->test) &&
           table_get(&side->ran, buffer_span(&side->scratch)) != NOT_FOUND;
}

void side_free(struct side *side)
{
    free(side->results);
    table_free(&side->by_key);
    table_free(&side->ran);
    table_free(&side->barred);
    arena_free(&side->texts);
    buffer_free(&side->scratch);
}
