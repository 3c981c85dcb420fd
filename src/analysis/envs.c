#include "analysis/envs.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/table.h"
#include "model/totals.h"

#include <stdlib.h>

enum { MOST_ENVS_NAMED = 8 };

struct env_list {
    const char *names[MOST_ENVS_NAMED];
    size_t count; /* may be more than there are names */
};

/* A test that fails in some env. */
struct spread {
    struct env_list failing;
    struct env_list others;
    struct env_list skipping;
    size_t listed_under; /* the latest cause that lists it, from 1 */
};

struct folding {
    struct spread *spreads;
    size_t count;
    size_t capacity;
    struct table by_test;     /* source, classname and name, to an index into the spreads */
    struct table results;     /* the same and an env, for each that is accounted for */
    struct env_list *unnamed; /* for each run, the envs with unnamed passes in the log that it is the first to name */
    struct table first_run;   /* from a source */
    struct arena keys;
    struct buffer key;
};

static void add_env(struct env_list *list, const char *env)
{
    if (list->count < MOST_ENVS_NAMED)
        list->names[list->count] = env;
    list->count++;
}

static struct span set_key(struct folding *folding, const struct tg_run *run, const struct tg_test *test)
{
    folding->key.length = 0;
    const char *const parts[] = {run->source, test->classname, test->name};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buffer_add_text(&folding->key, parts[i]);
        buffer_add_byte(&folding->key, '\n');
    }
    return buffer_span(&folding->key);
}

static struct spread *find_spread(struct folding *folding, const struct tg_run *run, const struct tg_test *test)
{
    const size_t index = table_get(&folding->by_test, set_key(folding, run, test));
    return index == NOT_FOUND ? NULL : &folding->spreads[index];
}

/* After find_spread has found none. */
static struct spread *add_spread(struct folding *folding)
{
    struct spread *spreads = memory_grow(folding->spreads, folding->count, &folding->capacity, sizeof *spreads);
    if (!spreads)
        return NULL;
    folding->spreads = spreads;
    table_put(&folding->by_test, span_of(arena_text(&folding->keys, buffer_span(&folding->key))), folding->count);
    spreads[folding->count] = (struct spread){0};
    return &spreads[folding->count++];
}

/* Adds `env` to the list unless the current key has a result there already. */
static void add_result(struct folding *folding, struct env_list *list, const char *env)
{
    const size_t length = folding->key.length;
    buffer_add_text(&folding->key, env);
    if (table_get(&folding->results, buffer_span(&folding->key)) == NOT_FOUND) {
        table_put(&folding->results, span_of(arena_text(&folding->keys, buffer_span(&folding->key))), 0);
        add_env(list, env);
    }
    folding->key.length = length;
}

/* In the order in which they are looked for, since a test has one result in each env. */
enum outcome { OUTCOME_FAILED, OUTCOME_OTHER, OUTCOME_SKIPPED };

static enum outcome outcome_of(const struct tg_run *run, const struct tg_test *test)
{
    if (test_is_red(run, test) || test_is_ignored(run, test))
        return OUTCOME_FAILED;
    return test->status == TG_SKIPPED ? OUTCOME_SKIPPED : OUTCOME_OTHER;
}

static void add_results(struct folding *folding, const struct tg_report *report, enum outcome outcome)
{
    const bool red = outcome == OUTCOME_FAILED;
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        for (size_t t = 0; run->env && (red || folding->count) && t < run->test_count; t++) {
            if (outcome_of(run, run->tests[t]) != outcome)
                continue;
            struct spread *spread = find_spread(folding, run, run->tests[t]);
            if (!spread && red)
                spread = add_spread(folding);
            if (spread)
                add_result(folding,
                           red                        ? &spread->failing
                           : outcome == OUTCOME_OTHER ? &spread->others
                                                      : &spread->skipping,
                           run->env);
        }
    }
}

/* Dots name no passes, but a verified run names its failures: a test that it does not name did not fail there. */
static void find_unnamed_passes(struct folding *folding, const struct tg_report *report)
{
    folding->unnamed = memory_new(report->runs.count, sizeof *folding->unnamed);
    for (size_t r = 0; folding->unnamed && r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        if (!run->env || !run->unnamed || run->state != TG_VERIFIED || run_hidden_failure(run))
            continue;
        size_t *first = table_at(&folding->first_run, span_of(run->source));
        if (first && *first == NOT_FOUND)
            *first = r;
        buffer_set(&folding->key, span_of(run->source));
        buffer_add_byte(&folding->key, '\t');
        if (first)
            add_result(folding, &folding->unnamed[*first], run->env);
    }
}

static void add_names(struct buffer *out, const struct env_list *list, const char *conjunction)
{
    for (size_t i = 0; i < list->count && i < MOST_ENVS_NAMED; i++)
        buffer_format(out, "%s%s", !i ? "" : i + 1 < list->count ? ", " : conjunction, list->names[i]);
    if (list->count > MOST_ENVS_NAMED)
        buffer_format(out, "%s%zu more", conjunction, list->count - MOST_ENVS_NAMED);
}

/* After find_spread. */
static const char *describe(struct folding *folding, struct spread *spread, const char *source, struct arena *arena)
{
    const size_t first = table_get(&folding->first_run, span_of(source));
    for (size_t i = 0; first != NOT_FOUND && i < folding->unnamed[first].count && i < MOST_ENVS_NAMED; i++)
        add_result(folding, &spread->others, folding->unnamed[first].names[i]);
    struct buffer *text = &folding->key;
    buffer_set(text, span_of("fails in "));
    add_names(text, &spread->failing, " and ");
    if (spread->others.count)
        buffer_add_text(text, ", not in ");
    add_names(text, &spread->others, " or ");
    if (spread->skipping.count)
        buffer_add_text(text, "; skipped in ");
    add_names(text, &spread->skipping, " and ");
    return arena_text(arena, buffer_span(text));
}

static void fold_cause(struct folding *folding, struct causes *causes, size_t index)
{
    struct cause *cause = &causes->items[index];
    for (struct cause_member **link = &cause->first; *link;) {
        struct cause_member *member = *link;
        struct spread *spread = member->run->env ? find_spread(folding, member->run, member->test) : NULL;
        if (spread && spread->listed_under == index + 1) {
            *link = member->next;
            cause->count--;
            causes->tests--;
            continue;
        }
        if (spread) {
            spread->listed_under = index + 1;
            member->envs = describe(folding, spread, member->run->source, &causes->arena);
        }
        cause->last = member;
        link = &member->next;
    }
}

void causes_fold_envs(struct causes *causes, const struct tg_report *report)
{
    struct folding folding = {0};
    for (enum outcome outcome = OUTCOME_FAILED; outcome <= OUTCOME_SKIPPED; outcome++)
        add_results(&folding, report, outcome);
    if (folding.count)
        find_unnamed_passes(&folding, report);
    for (size_t i = 0; folding.count && i < causes->count; i++)
        fold_cause(&folding, causes, i);
    causes_sort(causes);
    free(folding.spreads);
    free(folding.unnamed);
    table_free(&folding.by_test);
    table_free(&folding.results);
    table_free(&folding.first_run);
    arena_free(&folding.keys);
    buffer_free(&folding.key);
}

struct env_totals *envs_totals(const struct tg_report *report, const tg_options *options, size_t *count)
{
    struct env_totals *envs = NULL;
    struct table by_name = {0};
    size_t capacity = 0;
    *count = 0;
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        size_t *index = run->env ? table_at(&by_name, span_of(run->env)) : NULL;
        struct env_totals *grown = index ? memory_grow(envs, *count, &capacity, sizeof *envs) : NULL;
        if (!grown)
            continue;
        envs = grown;
        if (*index == NOT_FOUND) {
            *index = (*count)++;
            envs[*index] = (struct env_totals){run->env, NO_VERDICT};
        }
        const struct verdict verdict = verdict_of_run(options, run);
        verdict_add(&envs[*index].verdict, &verdict);
    }
    table_free(&by_name);
    return envs;
}
