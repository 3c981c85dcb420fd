#include "read/own_suite.h"

#include "base/memory.h"
#include "model/properties.h"
#include "read/xml_node.h"
#include "write/junit_suite.h"

#include <stdlib.h>

/* The first of that name before `end`, which may be NULL. Ours come before those of --property. */
static const xmlNode *property(const xmlNode *properties, const char *name, const xmlNode *end)
{
    for (const xmlNode *child = properties->children; child != end; child = child->next)
        if (node_is(child, "property") && span_is(node_attribute(child, "name"), name))
            return child;
    return NULL;
}

static struct span value_of(const xmlNode *properties, const char *name, const xmlNode *end)
{
    const xmlNode *found = property(properties, name, end);
    return found ? node_attribute(found, "value") : NO_SPAN;
}

/* Leaves the run's name without the "ENV: " in front. */
static void read_env(struct tg_run *run, struct span env, struct arena *arena)
{
    run->env = arena_text_or_null(arena, env);
    struct span name = span_of(run->name);
    if (run->env && span_skip(&name, run->env) && span_skip(&name, ": "))
        run->name = name.start;
}

static void read_unnamed(struct own_suite *suite, const xmlNode *properties, const xmlNode *end)
{
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++) {
        char name[24];
        snprintf(name, sizeof name, "unnamed_%s", status_name(status));
        struct span count = value_of(properties, name, end);
        span_take_count(&count, &suite->unnamed[status]);
    }
}

static void read_users_properties(struct tg_run *run, const xmlNode *runner, struct arena *arena)
{
    struct property **end = &run->properties;
    for (const xmlNode *node = runner->next; node; node = node->next) {
        const struct span name = node_is(node, "property") ? node_attribute(node, "name") : NO_SPAN;
        if (name.length && (run->properties || (!span_is(name, "declared_failure") && !span_is(name, "note"))))
            end = properties_add(end, name, node_attribute(node, "value"), arena);
    }
}

static void read_standing(struct tg_run *run, const xmlNode *properties, const xmlNode *end, struct arena *arena)
{
    run->doubt = arena_text_or_null(arena, value_of(properties, "doubt", end));
    if (run->state == TG_UNVERIFIED && !property(properties, "doubt", end))
        run->doubt = NO_CLOSING_COUNTS;
    run->is_retry = span_is(value_of(properties, "retry", end), "true");
    run->is_ignored = span_is(value_of(properties, "ignored", end), "true");
    run->stopped_early = span_is(value_of(properties, "stopped_early", end), "true");
    struct span retried = value_of(properties, "retried", end);
    span_take_count(&retried, &run->retried);
}

/* For a suite that stands for a log without a run. */
static bool read_empty_log(struct own_suite *suite, const xmlNode *properties, const xmlNode *runner,
                           struct tg_run *run, struct arena *arena)
{
    if (!span_is(node_attribute(runner, "value"), JUNIT_NO_RUNNER) || !property(properties, "ending", runner))
        return false;
    suite->source = arena_text(arena, value_of(properties, "source", runner));
    suite->ending = arena_text(arena, value_of(properties, "ending", runner));
    read_users_properties(run, runner, arena);
    return true;
}

bool own_suite_open(struct own_suite *suite, const xmlNode *properties, struct tg_run *run, struct arena *arena)
{
    struct span unnamed = value_of(properties, "unnamed", NULL);
    const xmlNode *runner = property(properties, "runner", NULL);
    if (runner && read_empty_log(suite, properties, runner, run, arena))
        return true;
    if (!runner || !property(properties, "state", NULL) || !span_take_count(&unnamed, &run->unnamed))
        return false;
    if (runner_find(node_attribute(runner, "value")))
        run->runner = runner_find(node_attribute(runner, "value"));
    run->state = TG_UNVERIFIED;
    for (int i = 0; i < STATE_COUNT; i++)
        if (span_is(value_of(properties, "state", NULL), state_name((enum tg_state)i)))
            run->state = (enum tg_state)i;
    run->declared_failure |= span_is(value_of(properties, "declared_failure", NULL), "true");

    /* After "runner", a property with one of these names is the user's. */
    read_env(run, value_of(properties, "env", runner), arena);
    read_unnamed(suite, properties, runner);
    read_standing(run, properties, runner, arena);
    read_users_properties(run, runner, arena);
    suite->source = arena_text_or_null(arena, value_of(properties, "source", runner));
    suite->prefix = arena_text_or_null(arena, value_of(properties, "prefix", runner));
    suite->failure = arena_text_or_null(arena, value_of(properties, "failure", runner));
    if (run->state != TG_VERIFIED || suite->failure)
        run->note = arena_text_or_null(arena, value_of(properties, "note", NULL));
    return true;
}

bool own_suite_is_class(const struct own_suite *suite, struct span classname, const char *own_classname)
{
    if (suite->prefix && !(span_skip(&classname, suite->prefix) && span_skip(&classname, ".")))
        return false;
    return span_is(classname, own_classname);
}

bool own_suite_take_placeholder(struct own_suite *suite, struct case_names names, enum tg_status status,
                                struct arena *arena)
{
    if (!own_suite_is_class(suite, names.classname, JUNIT_PLACEHOLDER_CLASSNAME))
        return false;
    struct span file = case_name_without_number(names.name);
    if (!span_skip(&file, JUNIT_PLACEHOLDER_NAME " in "))
        file = NO_SPAN;
    struct unnamed_tests *last = suite->group_count ? &suite->placeholders[suite->group_count - 1] : NULL;
    if (last && last->status == status && span_is(file, last->file)) {
        last->count++;
        return true;
    }
    struct unnamed_tests *groups =
        memory_grow(suite->placeholders, suite->group_count, &suite->group_capacity, sizeof *groups);
    if (groups) {
        suite->placeholders = groups;
        groups[suite->group_count++] = (struct unnamed_tests){arena_text_or_null(arena, file), 1, status};
    }
    return true;
}

void own_suite_take_failure(const struct own_suite *suite, struct tg_test *error, struct tg_run *run)
{
    run->declared_failure |= suite->failure || run->state != TG_INCOMPLETE;
    if (!suite->failure)
        return;
    error->id = error->name = suite->failure;
    error->classname = JUNIT_RUN_CLASSNAME;
    run->failure = error;
}

/* False, and nothing is kept, unless they add up to the run's unnamed tests. */
static bool keep_groups(struct tg_run *run, const struct unnamed_tests *groups, size_t count, struct arena *arena)
{
    size_t left = run->unnamed;
    for (size_t i = 0; i < count; i++)
        if (__builtin_sub_overflow(left, groups[i].count, &left))
            return false;
    if (left || !count)
        return false;
    run->unnamed_groups = arena_new(arena, count, sizeof *groups);
    for (; run->unnamed_groups && run->unnamed_group_count < count; run->unnamed_group_count++)
        run->unnamed_groups[run->unnamed_group_count] = groups[run->unnamed_group_count];
    return true;
}

/* The lines are the report's, and would be taken for the log's. */
static void restore_source(struct tg_run *run, const char *source)
{
    run->source = source;
    run->line = 0;
    for (size_t i = 0; i < run->test_count; i++)
        run->tests[i]->line = 0;
    if (run->failure)
        run->failure->line = 0;
}

void own_suite_close(struct own_suite *suite, struct tg_run *run, struct arena *arena)
{
    struct unnamed_tests by_status[STATUS_COUNT];
    size_t count = 0;
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++)
        if (suite->unnamed[status])
            by_status[count++] = (struct unnamed_tests){NULL, suite->unnamed[status], status};
    if (!keep_groups(run, suite->placeholders, suite->group_count, arena))
        keep_groups(run, by_status, count, arena);
    if (suite->source)
        restore_source(run, suite->source);
    free(suite->placeholders);
}
