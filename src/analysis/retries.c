#include "analysis/retries.h"

#include "analysis/identity.h"
#include "base/memory.h"
#include "base/table.h"
#include "model/totals.h"

#include <stdlib.h>

/* Its place in the run is NULL once it has become an attempt. */
struct failure {
    struct tg_run *run;
    size_t index;
    size_t earlier; /* the failure of the same test that this one was a retry of, or NOT_FOUND */
};

/* The latest run of an env and runner. */
struct latest_run {
    const struct tg_run *run;
    struct totals totals; /* as it ended */
    size_t first_failure;
    size_t end_of_failures;
};

struct joining {
    struct arena *arena; /* the report's */
    struct failure *failures;
    size_t count;
    size_t capacity;
    struct table by_test; /* to its latest result, if that is a failure */
    struct latest_run *latest;
    struct table by_env; /* to an index into latest */
    struct arena keys;
    struct buffer key;
};

static size_t *place_of_key(struct joining *joining, struct table *table)
{
    const struct span key = buffer_span(&joining->key);
    if (table_has(table, key))
        return table_at(table, key);
    char *copy = arena_new(&joining->keys, key.length, 1);
    return copy ? table_at(table, (struct span){memcpy(copy, key.start, key.length), key.length}) : NULL;
}

/* Without groups the statuses of unnamed tests follow from the named ones, which are about to change. */
static void group_unnamed(struct joining *joining, struct tg_run *run)
{
    if (!run->unnamed || run->unnamed_group_count)
        return;
    size_t counts[STATUS_COUNT];
    run_unnamed_statuses(run, counts);
    run->unnamed_groups = arena_new(joining->arena, STATUS_COUNT, sizeof *run->unnamed_groups);
    for (enum tg_status status = TG_PASSED; run->unnamed_groups && status <= TG_XPASSED; status++)
        if (counts[status])
            run->unnamed_groups[run->unnamed_group_count++] = (struct unnamed_tests){NULL, counts[status], status};
}

/* Makes the failure at `index`, and those before it, the first attempts of `passed`. */
static void take_as_attempts(struct joining *joining, size_t index, struct tg_test *passed)
{
    for (; index != NOT_FOUND; index = joining->failures[index].earlier) {
        const struct failure *failure = &joining->failures[index];
        struct tg_test *attempt = failure->run->tests[failure->index];
        struct tg_test *first = attempt->extra->retry ? attempt->extra->retry : attempt;
        struct tg_test *before = attempt->extra->retry;
        while (before && before->extra->retry)
            before = before->extra->retry;
        if (before)
            test_edit(joining->arena, before)->retry = attempt;
        test_edit(joining->arena, attempt)->retry = passed->extra->retry;
        test_edit(joining->arena, passed)->retry = first;
        failure->run->tests[failure->index] = NULL;
        failure->run->retried++;
    }
}

static void add_failure(struct joining *joining, struct tg_run *run, size_t index, size_t earlier)
{
    struct failure *failures = memory_grow(joining->failures, joining->count, &joining->capacity, sizeof *failures);
    if (!failures)
        return;
    joining->failures = failures;
    size_t *place = place_of_key(joining, &joining->by_test);
    if (!place)
        return;
    *place = joining->count;
    failures[joining->count++] = (struct failure){run, index, earlier};
}

/* A retry answers only a test's latest result. Of two tests with one name in a run, neither answers the other. */
static void add_test(struct joining *joining, struct tg_run *run, size_t index)
{
    struct tg_test *test = run->tests[index];
    identity_key(&joining->key, run, test);
    const size_t latest = table_get(&joining->by_test, buffer_span(&joining->key));
    const bool is_twin = latest != NOT_FOUND && joining->failures[latest].run == run;
    if (status_is_bad(test->status) && run->is_rerun && !is_twin) {
        take_as_attempts(joining, latest, test);
        add_failure(joining, run, index, NOT_FOUND);
    } else if (status_is_bad(test->status)) {
        add_failure(joining, run, index, run->is_retry || is_twin ? latest : NOT_FOUND);
    } else if (latest != NOT_FOUND && !is_twin) {
        if (run->is_retry && test->status == TG_PASSED)
            take_as_attempts(joining, latest, test);
        table_put(&joining->by_test, buffer_span(&joining->key), NOT_FOUND);
    }
}

/* The test of the failure, if nothing has answered it; else NULL. Leaves its key. */
static const struct tg_test *unanswered(struct joining *joining, size_t index)
{
    const struct failure *failure = &joining->failures[index];
    const struct tg_test *test = failure->run->tests[failure->index];
    if (test)
        identity_key(&joining->key, failure->run, test);
    return test && table_get(&joining->by_test, buffer_span(&joining->key)) == index ? test : NULL;
}

/* Dots name no passes. They answer the failures of the run before only if the counts show the same tests: just those
 * that failed, or all of them. */
static bool dots_answer(const struct latest_run *before, const struct totals *now, size_t wanted)
{
    const size_t passes = now->unnamed_statuses[TG_PASSED];
    const size_t total = now->tests + now->unnamed;
    const size_t total_before = before->totals.tests + before->totals.unnamed;
    if (!passes || passes < wanted)
        return false;
    /* A module that skips itself is counted in every run that collects it. */
    const size_t failures = before->end_of_failures - before->first_failure;
    if (total == failures || total - totals_with_status(now, TG_SKIPPED) == failures)
        return true;
    if (before->run->stopped_early)
        return total >= total_before;
    return total == total_before &&
           totals_with_status(now, TG_PASSED) >= totals_with_status(&before->totals, TG_PASSED) + wanted;
}

/* The unnamed passes of the run, by file. Those of no known file are under the empty name. */
static struct table passes_by_file(const struct tg_run *run)
{
    struct table groups = {0};
    for (size_t i = 0; i < run->unnamed_group_count; i++)
        if (run->unnamed_groups[i].status == TG_PASSED)
            table_put(&groups, span_of(run->unnamed_groups[i].file), i);
    return groups;
}

static bool take_dot(struct tg_run *run, const struct table *groups, const struct tg_test *test)
{
    const struct span id = span_of(test->id);
    size_t index = table_get(groups, span_head(id, span_find(id, 0, "::")));
    index = index == NOT_FOUND ? table_get(groups, NO_SPAN) : index;
    if (index == NOT_FOUND || !run->unnamed_groups[index].count)
        return false;
    run->unnamed_groups[index].count--;
    run->unnamed--;
    return true;
}

static void add_pass(struct joining *joining, struct tg_run *run, size_t index, const struct tg_test *failed)
{
    struct tg_test *passed = test_new(joining->arena, run->line);
    if (!passed)
        return;
    passed->id = failed->id;
    passed->classname = failed->classname;
    passed->name = failed->name;
    test_edit(joining->arena, passed)->description = failed->extra->description;
    run->tests[run->test_count++] = passed;
    take_as_attempts(joining, index, passed);
    table_put(&joining->by_test, buffer_span(&joining->key), NOT_FOUND);
}

/* The classes, modules and packages in which a test of the run passed. */
static struct table passing_scopes(const struct tg_run *run)
{
    struct table scopes = {0};
    for (size_t t = 0; t < run->test_count; t++) {
        struct span found[MOST_SCOPES];
        for (size_t i = run->tests[t]->status == TG_PASSED ? identity_scopes_of(run->tests[t], found) : 0; i-- > 0;)
            table_put(&scopes, found[i], 0);
    }
    return scopes;
}

/* For the failures that a retry passes without naming them: among dots, and fixtures and imports, which have a name
 * only when they fail. */
static void answer_unnamed(struct joining *joining, const struct latest_run *before, struct tg_run *run,
                           const struct totals *now)
{
    struct buffer scope = {0};
    size_t left = 0;
    size_t ordinary = 0;
    for (size_t i = before->first_failure; i < before->end_of_failures; i++) {
        const struct tg_test *test = unanswered(joining, i);
        left += test != NULL;
        ordinary += test && !identity_scope(&scope, before->run, test);
    }
    struct tg_test **tests = left ? arena_new(joining->arena, run->test_count + left, sizeof(struct tg_test *)) : NULL;
    if (tests) {
        for (size_t t = 0; t < run->test_count; t++)
            tests[t] = run->tests[t];
        run->tests = tests;
        const bool has_dots = dots_answer(before, now, ordinary);
        const bool has_more_dots = now->unnamed_statuses[TG_PASSED] > before->totals.unnamed_statuses[TG_PASSED];
        struct table groups = passes_by_file(run);
        struct table scopes = passing_scopes(run);
        for (size_t i = before->first_failure; i < before->end_of_failures; i++) {
            const struct tg_test *test = unanswered(joining, i);
            if (test && (identity_scope(&scope, before->run, test)
                             ? has_more_dots || has_dots || table_has(&scopes, buffer_span(&scope))
                             : has_dots && take_dot(run, &groups, test)))
                add_pass(joining, run, i, test);
        }
        table_free(&groups);
        table_free(&scopes);
    }
    buffer_free(&scope);
}

static void add_run(struct joining *joining, struct tg_run *run)
{
    struct latest_run now = {.run = run, .first_failure = joining->count};
    totals_add_run(&now.totals, run);
    if (run->is_retry || now.totals.red)
        group_unnamed(joining, run);
    for (size_t t = 0; t < run->test_count; t++)
        add_test(joining, run, t);
    now.end_of_failures = joining->count;

    joining->key.length = 0;
    buffer_format(&joining->key, "%s %s", run->runner->name, run->env ? run->env : "");
    size_t *place = place_of_key(joining, &joining->by_env);
    if (!place)
        return;
    const bool is_whole = run->state != TG_INCOMPLETE && run->state != TG_MISMATCH && !run->doubt &&
                          !run->stopped_early && !now.totals.unnamed_statuses[TG_FAILED] &&
                          !now.totals.unnamed_statuses[TG_ERRORED];
    if (*place == NOT_FOUND)
        *place = joining->by_env.count - 1;
    else if (run->is_retry && is_whole && totals_with_status(&now.totals, TG_PASSED))
        answer_unnamed(joining, &joining->latest[*place], run, &now.totals);
    joining->latest[*place] = now;
}

static void close_gaps(struct tg_run *run)
{
    size_t kept = 0;
    for (size_t t = 0; t < run->test_count; t++)
        if (run->tests[t])
            run->tests[kept++] = run->tests[t];
    run->test_count = kept;
    kept = 0;
    for (size_t i = 0; i < run->unnamed_group_count; i++)
        if (run->unnamed_groups[i].count)
            run->unnamed_groups[kept++] = run->unnamed_groups[i];
    run->unnamed_group_count = kept;
}

void retries_join(struct tg_run *const *runs, size_t count, struct arena *arena)
{
    bool has_retry = false;
    for (size_t r = 0; r < count; r++) {
        if (runs[r]->retried)
            return;
        has_retry |= r && runs[r]->is_retry;
    }
    struct joining joining = {.arena = arena, .latest = has_retry ? memory_new(count, sizeof *joining.latest) : NULL};
    for (size_t r = 0; joining.latest && r < count; r++)
        add_run(&joining, runs[r]);
    for (size_t r = 0; joining.latest && r < count; r++)
        close_gaps(runs[r]);
    free(joining.failures);
    free(joining.latest);
    table_free(&joining.by_test);
    table_free(&joining.by_env);
    arena_free(&joining.keys);
    buffer_free(&joining.key);
}
