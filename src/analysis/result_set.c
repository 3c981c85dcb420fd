#include "analysis/result_set.h"

#include "analysis/completeness.h"
#include "analysis/identity.h"
#include "base/memory.h"

#include <stdlib.h>

/* One report on its way into its results. */
struct filling {
    struct result_set *results;
    const struct tg_report *report;
    const struct log_paths *paths;
    const struct log_paths *other_paths;
    const struct log_paths *old_paths; /* one of those two; its numbers name the pairs of logs */
    bool ignores_envs;
};

static struct span keep_scratch(struct result_set *results)
{
    const struct span text = buffer_span(&results->scratch);
    char *copy = arena_new(&results->texts, text.length, 1);
    return copy ? (struct span){memcpy(copy, text.start, text.length), text.length} : NO_SPAN;
}

static void put_scratch(struct result_set *results, struct table *table)
{
    if (table_get(table, buffer_span(&results->scratch)) == NOT_FOUND)
        table_put(table, keep_scratch(results), 0);
}

/* A NUL, the env, a NUL, and the bytes of a number that is NOT_FOUND for all logs that only one report has. */
static struct span group_of(const struct filling *filling, const struct tg_run *run)
{
    const struct span path = log_path(filling->paths, run->source, run->stored_in);
    const size_t pair =
        table_has(&filling->other_paths->numbers, path) ? table_get(&filling->old_paths->numbers, path) : NOT_FOUND;
    struct buffer *group = &filling->results->scratch;
    group->length = 0;
    buffer_add_byte(group, '\0');
    buffer_add_text(group, filling->ignores_envs ? NULL : run->env);
    buffer_add_byte(group, '\0');
    buffer_add(group, (struct span){(const char *)&pair, sizeof pair});
    return keep_scratch(filling->results);
}

/* The report is read from its end, and of equal results the earliest is kept. */
static void add_result(struct result_set *results, struct result result)
{
    identity_names(&results->scratch, result.run, result.test);
    buffer_add(&results->scratch, result.group);
    size_t index = table_get(&results->by_key, buffer_span(&results->scratch));
    if (index == NOT_FOUND) {
        index = results->count++;
        result.key = keep_scratch(results);
        results->items[index] = result;
        table_put(&results->by_key, result.key, index);
    } else if (!identity_is_worse(results->items[index].run, results->items[index].test, result.run, result.test)) {
        result.key = results->items[index].key;
        results->items[index] = result;
    }
}

static void note_what_ran(struct result_set *results, const struct tg_run *run, struct span group)
{
    const char *last_classname = NULL;
    for (size_t t = 0; t < run->test_count; t++) {
        const struct tg_test *test = run->tests[t];
        if (identity_scope(&results->scratch, run, test)) {
            if (!span_starts(span_of(test->name), "tearDown"))
                put_scratch(results, &results->barred);
        } else if (!last_classname || strcmp(last_classname, test->classname) != 0) {
            struct span scopes[MOST_SCOPES];
            for (size_t i = identity_scopes_of(test, scopes); i-- > 0;) {
                buffer_set(&results->scratch, scopes[i]);
                buffer_add(&results->scratch, group);
                put_scratch(results, &results->ran);
            }
            last_classname = test->classname;
        }
    }
    /* One collection error stops pytest before it runs any test of any file. */
    const bool never_started = (run->runner->collects || run->failure) && !last_classname && tg_run_failed(run);
    if (never_started && !run->unnamed)
        table_put(&results->unstarted, group, 0);
    if (run->unnamed)
        table_put(&results->with_dots, group, 0);
    if (never_started || !run_names_all(run))
        results->names_all = false;
    if (!never_started && run->state != TG_INCOMPLETE)
        table_put(&results->ended, group, 0);
}

static void fill(const struct filling *filling)
{
    const struct run_list *runs = &filling->report->runs;
    size_t most = runs->count;
    for (size_t r = 0; r < runs->count; r++)
        most += runs->items[r]->test_count;
    filling->results->items = memory_new(most, sizeof(struct result));
    filling->results->names_all = runs->count > 0;
    for (size_t r = runs->count; filling->results->items && r-- > 0;) {
        const struct tg_run *run = runs->items[r];
        const struct span group = group_of(filling, run);
        for (size_t t = run->test_count + (run->failure != NULL); t-- > 0;) {
            const struct tg_test *test = t < run->test_count ? run->tests[t] : run->failure;
            add_result(filling->results, (struct result){.run = run, .test = test, .group = group});
        }
        note_what_ran(filling->results, run, group);
    }
}

/* Whether a log without a run stands where the other report has one with runs: its job never reached the tests. */
static bool lost_a_log(const struct filling *filling, const struct filling *other)
{
    struct table empty = {0};
    for (const struct empty_log *log = filling->report->empty_logs; log; log = log->next)
        table_put(&empty, log_path(filling->paths, log->source, log->stored_in), 0);
    bool lost = false;
    for (size_t r = 0; r < other->report->runs.count && !lost; r++) {
        const struct tg_run *run = other->report->runs.items[r];
        lost = table_has(&empty, log_path(other->paths, run->source, run->stored_in));
    }
    table_free(&empty);
    return lost;
}

void result_set_fill(struct result_set *old_results, const struct tg_report *before, struct result_set *new_results,
                     const struct tg_report *after)
{
    struct log_paths *old_paths = &old_results->paths;
    struct log_paths *new_paths = &new_results->paths;
    log_paths_find(old_paths, before, new_paths, after);
    /* A runner's own JUnit report names no env, nor does one that testglean 0.1 stored. */
    const bool ignores_envs = !identity_has_envs(before) || !identity_has_envs(after);
    const struct filling old = {old_results, before, old_paths, new_paths, old_paths, ignores_envs};
    const struct filling new = {new_results, after, new_paths, old_paths, old_paths, ignores_envs};
    fill(&old);
    fill(&new);
    old_results->names_all &= !lost_a_log(&old, &new);
    new_results->names_all &= !lost_a_log(&new, &old);
}

static bool is_barred(const struct result_set *results, const struct result *result)
{
    struct span scopes[MOST_SCOPES];
    for (size_t i = results->barred.count ? identity_scopes_of(result->test, scopes) : 0; i-- > 0;)
        if (table_get(&results->barred, scopes[i]) != NOT_FOUND)
            return true;
    return false;
}

bool result_set_would_show(const struct result_set *results, const struct result *result)
{
    return results->names_all && !is_barred(results, result);
}

bool result_set_blocks(const struct result_set *results, const struct result *result)
{
    return is_barred(results, result) ||
           (table_has(&results->unstarted, result->group) && !table_has(&results->with_dots, result->group));
}

bool result_set_shows_fixed(struct result_set *results, const struct result *result)
{
    if (result->test == result->run->failure)
        return table_get(&results->ended, result->group) != NOT_FOUND;
    if (!status_is_bad(result->test->status) || !result_set_would_show(results, result) ||
        !identity_scope(&results->scratch, result->run, result->test))
        return false;
    buffer_add(&results->scratch, result->group);
    return table_get(&results->ran, buffer_span(&results->scratch)) != NOT_FOUND;
}

void result_set_free(struct result_set *results)
{
    free(results->items);
    log_paths_free(&results->paths);
    table_free(&results->by_key);
    table_free(&results->ran);
    table_free(&results->ended);
    table_free(&results->unstarted);
    table_free(&results->with_dots);
    table_free(&results->barred);
    arena_free(&results->texts);
    buffer_free(&results->scratch);
}
