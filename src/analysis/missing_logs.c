#include "analysis/missing_logs.h"

#include "analysis/identity.h"
#include "base/memory.h"

#include <stdlib.h>

/* The runs that share a log, or an env. */
struct part {
    const struct tg_run *first;
    const char *path;
    struct span name; /* the end of that path, or the env */
    size_t tests;     /* named or not */
    size_t passes;    /* among its results */
    bool is_found;    /* one of its tests is in the other report */
};

struct parts {
    struct part *items;
    size_t count;
    size_t tests;
    struct table by_run;    /* from the bytes of a run's address to an index */
    struct table namesakes; /* how many have each name: joined reports may call all their logs alike */
    bool are_envs;
};

static struct span address_of(const struct tg_run *const *run)
{
    return (struct span){(const char *)run, sizeof(const struct tg_run *)};
}

static size_t namesakes_of(const struct parts *parts, struct span name)
{
    return table_has(&parts->namesakes, name) ? table_get(&parts->namesakes, name) : 0;
}

static struct parts parts_of(const struct tg_report *report, const struct log_paths *paths, bool are_envs)
{
    struct parts parts = {.items = memory_new(report->runs.count, sizeof(struct part)), .are_envs = are_envs};
    struct table latest = {0};
    const struct tg_run *const *runs = (const struct tg_run *const *)report->runs.items;
    for (size_t r = 0; parts.items && r < report->runs.count; r++) {
        const struct tg_run *run = runs[r];
        const struct span name = are_envs ? span_of(run->env) : log_path(paths, run->source, run->stored_in);
        size_t index = table_get(&latest, name);
        if (index == NOT_FOUND || (!are_envs && !identity_same_log(runs[r - 1], run))) {
            index = parts.count++;
            parts.items[index] =
                (struct part){.first = run,
                              .path = paths->by_stored_file && run->stored_in ? run->stored_in : run->source,
                              .name = name};
            table_put(&latest, name, index);
            table_put(&parts.namesakes, name, namesakes_of(&parts, name) + 1);
        }
        table_put(&parts.by_run, address_of(&runs[r]), index);
        parts.items[index].tests += run->test_count + run->unnamed;
        parts.tests += run->test_count + run->unnamed;
    }
    table_free(&latest);
    return parts;
}

static void parts_free(struct parts *parts)
{
    free(parts->items);
    table_free(&parts->by_run);
    table_free(&parts->namesakes);
}

/* An env may be dropped while the others still run its tests, so for envs a test is found under any. */
static void find_tests(struct parts *old, const struct result_set *old_results, const struct result_set *new_results)
{
    struct table names = {0};
    for (size_t i = 0; old->are_envs && i < new_results->count; i++)
        table_put(&names, result_names(&new_results->items[i]), 0);
    for (size_t i = 0; i < old_results->count; i++) {
        const struct result *result = &old_results->items[i];
        const size_t index = table_get(&old->by_run, address_of(&result->run));
        if (index == NOT_FOUND || result->test == result->run->failure)
            continue;
        old->items[index].passes += result->test->status == TG_PASSED;
        old->items[index].is_found |= result->partner || table_has(&names, result_names(result));
    }
    table_free(&names);
}

/* Where dots name no passes, only the counts can show that tests are gone. Returns how many it reported. */
static size_t report_missing(const struct parts *old, struct parts *new, missing_log_fn *receiver, void *user)
{
    const bool has_shrunk = new->count < old->count &&new->tests < old->tests;
    size_t count = 0;
    for (size_t i = 0; i < old->count; i++) {
        const struct part *part = &old->items[i];
        const size_t counterparts = namesakes_of(new, part->name);
        if (part->name.length && part->tests && !part->is_found && (part->passes || has_shrunk) &&
            counterparts < namesakes_of(old, part->name)) {
            receiver(user, part->path, old->are_envs ? part->first->env : NULL);
            table_put(&new->namesakes, part->name, counterparts + 1);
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
        struct parts old = parts_of(before, &old_results->paths, are_envs);
        struct parts new = parts_of(after, &new_results->paths, are_envs);
        if (old.count > 1) {
            find_tests(&old, old_results, new_results);
            count = report_missing(&old, &new, receiver, user);
        }
        parts_free(&old);
        parts_free(&new);
    }
}
