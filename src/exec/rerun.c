#include "exec/rerun.h"

#include "analysis/identity.h"
#include "analysis/known.h"
#include "base/table.h"

static bool has_to_pass(const struct tg_run *run, const struct tg_test *test, const tg_options *options)
{
    return test_is_red(run, test) && !known_excuses(options, run, test);
}

bool rerun_is_needed(const struct recorded_run *recorded, const tg_options *options)
{
    bool is_needed = recorded_run_died(recorded);
    for (size_t t = 0; t < recorded->run.test_count && !is_needed; t++)
        is_needed = has_to_pass(&recorded->run, recorded->run.tests[t], options);
    return is_needed;
}

bool rerun_checks_coverage(const struct recorded_run *latest)
{
    while (latest && latest->run.stopped_early && !recorded_run_died(latest))
        latest = latest->repeats;
    return !latest;
}

static void add_id(struct buffer *out, char sign, struct span id)
{
    buffer_add_byte(out, sign);
    buffer_add(out, id);
    buffer_add_byte(out, '\0');
}

/* A fixture runs again only with its tests, although they may have passed. */
static bool is_in_any(const struct table *failed_scopes, const struct tg_test *test)
{
    struct span scopes[MOST_SCOPES];
    for (size_t i = failed_scopes->count ? identity_scopes_of(test, scopes) : 0; i-- > 0;)
        if (table_has(failed_scopes, scopes[i]))
            return true;
    return false;
}

void rerun_add_ids(struct buffer *out, const struct recorded_run *latest, const tg_options *options)
{
    struct table decided = {0};
    struct table failed_scopes = {0};
    struct arena names = {0};
    struct buffer scope = {0};
    for (const struct recorded_run *recorded = latest; recorded; recorded = recorded->repeats) {
        const struct tg_run *run = &recorded->run;
        for (size_t i = 0; i < recorded->running_count; i++) {
            const struct span id = span_of(run->tests[recorded->running[i].index]->id);
            add_id(out, '!', id);
            table_put(&decided, id, 0);
        }
        for (size_t t = 0; t < run->test_count; t++) {
            if (!has_to_pass(run, run->tests[t], options))
                continue;
            table_put(&decided, span_of(run->tests[t]->id), 0);
            if (identity_scope(&scope, run, run->tests[t]))
                table_put(&failed_scopes, span_of(arena_text(&names, buffer_span(&scope))), 0);
        }
        for (size_t t = 0; t < run->test_count; t++) {
            const struct span id = span_of(run->tests[t]->id);
            if (id.length && !table_has(&decided, id) && !is_in_any(&failed_scopes, run->tests[t]))
                add_id(out, '-', id);
            table_put(&decided, id, 0);
        }
    }
    table_free(&decided);
    table_free(&failed_scopes);
    arena_free(&names);
    buffer_free(&scope);
}
