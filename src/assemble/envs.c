#include "assemble/envs.h"

#include "base/memory.h"
#include "runners/orchestrators.h"
#include "runners/traceback.h"

#include <stdlib.h>

enum { MOST_OUTPUT = 4096 };

struct env {
    const char *orchestrator;
    const char *name;   /* empty if the orchestrator names none */
    const char *reason; /* why a command of it failed, or NULL */
    const char *output; /* of that command */
    bool has_failed_run;
};

const char *envs_current(const struct envs *envs)
{
    for (size_t i = envs->open_count; i-- > 0;)
        if (*envs->all[envs->open[i]].name)
            return envs->all[envs->open[i]].name;
    return envs->outer;
}

bool envs_find_event(struct assembly *assembly, struct span text, struct event *event)
{
    if (!assembly->env_pattern || !pattern_match(assembly->env_pattern, text))
        return orchestrator_read(&assembly->patterns, text, event);
    *event = (struct event){EVENT_ENV_START, .rule = RULE("env-pattern"),
                            .text = span_trim(pattern_group(assembly->env_pattern, "env"))};
    return true;
}

static size_t depth_of(const struct envs *envs, const struct event *event)
{
    size_t depth = 0;
    while (depth < envs->open_count && !span_is(event->test.owner, envs->all[envs->open[depth]].orchestrator))
        depth++;
    return depth;
}

bool envs_are_run_by(const struct envs *envs, const struct event *event)
{
    return depth_of(envs, event) < envs->open_count || !event->test.owner.length;
}

/* NULL when memory runs out. */
static struct env *env_named(struct envs *envs, struct assembly *assembly, const struct event *event)
{
    buffer_set(&assembly->scratch, event->test.owner);
    buffer_add_byte(&assembly->scratch, ' ');
    buffer_add(&assembly->scratch, span_head_utf8(event->text, 400));
    const size_t index = table_get(&envs->by_name, buffer_span(&assembly->scratch));
    if (index != NOT_FOUND)
        return &envs->all[index];
    struct env *all = memory_grow(envs->all, envs->count, &envs->capacity, sizeof *all);
    if (!all)
        return NULL;
    envs->all = all;
    const struct span key = span_of(arena_text(assembly->arena, buffer_span(&assembly->scratch)));
    all[envs->count] = (struct env){arena_text(assembly->arena, event->test.owner),
                                    .name = span_from(key, event->test.owner.length + 1).start};
    table_put(&envs->by_name, key, envs->count);
    return &all[envs->count++];
}

static struct ended_run *report_failure(struct assembly *assembly, struct env *env, const struct event *event,
                                        size_t line)
{
    const struct span reason = env->reason ? span_of(env->reason) : event->output;
    const char *const note =
        assembly_sentence(assembly, "%s failed%s%s, and no failing test explains it%s%.*s", env->orchestrator,
                          *env->name ? " in " : "", env->name, reason.length ? ": " : "", REASON_ARGUMENTS(reason));
    struct ended_run *ended =
        ended_run_of_failure(assembly, env->orchestrator, line, *env->name ? "failed environment" : "failed run", note);
    env->has_failed_run = true;
    if (!ended)
        return NULL;
    ended->run->env = *env->name ? env->name : NULL;
    ended->run->name = runner_find(span_of(env->orchestrator)) ? NULL : env->orchestrator;
    test_edit(assembly->arena, ended->run->failure)->details = env->output;
    return ended;
}

struct ended_run *envs_take(struct envs *envs, struct assembly *assembly, const struct event *event, size_t line)
{
    const size_t depth = depth_of(envs, event);
    struct env *present = depth < envs->open_count ? &envs->all[envs->open[depth]] : NULL;
    const size_t present_index = present ? envs->open[depth] : NOT_FOUND;
    struct env *env =
        present && !event->text.length && event->kind != EVENT_ENV_START ? present : env_named(envs, assembly, event);
    if (!env)
        return NULL;
    const size_t index = (size_t)(env - envs->all);
    envs->output.limit = MOST_OUTPUT;
    const struct span output = clip_take(&envs->output);
    if (event->kind == EVENT_ENV_START && depth < MOST_NESTED_ENVS) {
        if (index != present_index)
            *env = (struct env){env->orchestrator, .name = env->name};
        envs->open[depth] = index;
        envs->open_count = depth + 1;
    } else if (event->kind == EVENT_ENV_NOTE) {
        env->reason = assembly_sentence(assembly, "%.*s", REASON_ARGUMENTS(event->output));
        env->output = assembly_keep(assembly, output);
    } else if (event->kind == EVENT_ENV_END && index == present_index) {
        env->output = env->output || event->status != TG_FAILED ? env->output : assembly_keep(assembly, output);
        envs->open_count = depth;
    }
    return event->kind == EVENT_ENV_END && event->status == TG_FAILED && !env->has_failed_run
               ? report_failure(assembly, env, event, line)
               : NULL;
}

void envs_add_output(struct envs *envs, struct span text)
{
    if (envs->open_count)
        clip_add_line(&envs->output, text);
}

void envs_see_run(struct envs *envs, const struct tg_run *run)
{
    clip_clear(&envs->output);
    for (size_t i = 0; i < envs->open_count; i++)
        envs->all[envs->open[i]].has_failed_run |= tg_run_failed(run);
}

void envs_free(struct envs *envs)
{
    free(envs->all);
    table_free(&envs->by_name);
    clip_free(&envs->output);
}
