#include "analysis/missing_logs.h"

#include "base/memory.h"

#include <stdlib.h>

/* The runs that share a log, or an env. */
struct part {
    const struct tg_run *first;
    size_t tests;  /* named or not */
    size_t passes; /* among its results */
    bool is_found; /* one of its tests is in the other report */
};

struct parts {
    struct part *items;
    size_t tests;
    struct table by_name; /* to an index */
    size_t root;
    bool are_envs;
};

static struct span name_of(const struct parts *parts, const struct tg_run *run)
{
    return parts->are_envs ? span_of(run->env) : span_from(span_of(run->source), parts->root);
}

static struct parts parts_of(const struct tg_report *report, size_t root, bool are_envs)
{
    struct parts parts = {memory_new(report->runs.count, sizeof(struct part)), .root = root, .are_envs = are_envs};
    for (size_t r = 0; parts.items && r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        size_t *index = table_at(&parts.by_name, name_of(&parts, run));
        if (!index)
            continue;
        if (*index == NOT_FOUND) {
            *index = parts.by_name.count - 1;
            parts.items[*index].first = run;
        }
        parts.items[*index].tests += run->test_count + run->unnamed;
        parts.tests += run->test_count + run->unnamed;
    }
    return parts;
}

static void parts_free(struct parts *parts)
{
    free(parts->items);
    table_free(&parts->by_name);
}

/* An env may be dropped while the others still run its tests, so for envs a test is found under any. */
static void find_tests(struct parts *old, const struct result_set *old_results, const struct result_set *new_results)
{
    struct table names = {0};
    for (size_t i = 0; old->are_envs && i < new_results->count; i++)
        table_put(&names, result_names(&new_results->items[i]), 0);
    for (size_t i = 0; i < old_results->count; i++) {
        const struct result *result = &old_results->items[i];
        const size_t index = table_get(&old->by_name, name_of(old, result->run));
        if (index == NOT_FOUND || result->test == result->run->failure)
            continue;
        old->items[index].passes += result->test->status == TG_PASSED;
        old->items[index].is_found |= result->partner || table_has(&names, result_names(result));
    }
    table_free(&names);
}

/* Where dots name no passes, only the counts can show that tests are gone. Returns how many it reported. */
static size_t report_missing(const struct parts *old, const struct parts *new, missing_log_fn *receiver, void *user)
{
    const bool has_shrunk = new->by_name.count < old->by_name.count &&new->tests < old->tests;
    size_t count = 0;
    for (size_t i = 0; i < old->by_name.count; i++) {
        const struct part *part = &old->items[i];
        const struct span name = name_of(old, part->first);
        if (name.length && part->tests && !part->is_found && (part->passes || has_shrunk) &&
            !table_has(&new->by_name, name)) {
            receiver(user, part->first->source, old->are_envs ? part->first->env : NULL);
            count++;
        }
    }
    return count;
}

void missing_logs_find(const struct tg_report *before, const struct result_set *old_results,
                       const struct tg_report *after, const struct result_set *new_results, missing_log_fn *receiver,
                       void *user)
{
    size_t count = 0;
    for (int are_envs = 0; are_envs <= 1 && !count; are_envs++) {
        struct parts old = parts_of(before, old_results->root, are_envs);
        struct parts new = parts_of(after, new_results->root, are_envs);
        if (old.items && old.by_name.count > 1) {
            find_tests(&old, old_results, new_results);
            count = report_missing(&old, &new, receiver, user);
        }
        parts_free(&old);
        parts_free(&new);
    }
}
