#include "cut/envs.h"

#include "base/memory.h"
#include "runners/runner.h"

#include <stdlib.h>

enum { MOST_OUTPUT = 4096, LONGEST_NAME = 400 };

const struct shape users_env_shape = {"env-pattern", .sign = SIGN_COMMAND};

/* What an orchestrator says went wrong. */
struct complaint {
    const char *why;    /* may be NULL */
    const char *output; /* likewise */
    size_t line;        /* 0 if there is no complaint */
};

struct env {
    const char *name; /* empty if the orchestrator names none */
    size_t table;
    enum sign outcome; /* SIGN_NONE until it is told */
    struct complaint complaint;
    size_t command_count;
    bool has_begun; /* the start of a command was shown */
    bool has_ended; /* its outcome came after that */
    /* For envs_conclude. */
    size_t spare_failures; /* failed runs of commands that did not fail */
    bool shows_failure;
};

struct command {
    size_t env;
    size_t first_run;
    size_t end_run; /* NOT_FOUND while it is open */
    struct complaint complaint;
    enum sign excuse; /* SIGN_COMMAND_IGNORED, SIGN_COMMAND_AGAIN, SIGN_TIMED_OUT for the opposite of one, or none */
    bool is_retry;
};

const char *envs_current(const struct envs *envs)
{
    for (size_t i = envs->open_count; i-- > 0;)
        if (*envs->all[envs->commands[envs->open[i]].env].name)
            return envs->all[envs->commands[envs->open[i]].env].name;
    return envs->outer;
}

static bool is_other_outcome(enum sign told, enum sign sign)
{
    return (told == SIGN_ENV_PASSED && sign == SIGN_ENV_FAILED) || (told == SIGN_ENV_FAILED && sign == SIGN_ENV_PASSED);
}

/* An orchestrator can be run again, so a name that has ended can begin anew. NOT_FOUND when memory runs out. */
static size_t env_named(struct envs *envs, struct assembly *assembly, size_t table, struct span name, enum sign sign)
{
    buffer_set(&assembly->scratch, span_head_utf8(name, LONGEST_NAME));
    buffer_add_byte(&assembly->scratch, (char)('@' + table));
    const size_t index = table_get(&envs->by_name, buffer_span(&assembly->scratch));
    const struct env *known = index == NOT_FOUND ? NULL : &envs->all[index];
    if (known && !(known->has_ended && (sign == SIGN_COMMAND || !name.length)) &&
        !is_other_outcome(known->outcome, sign))
        return index;
    struct env *all = memory_grow(envs->all, envs->count, &envs->capacity, sizeof *all);
    if (!all)
        return NOT_FOUND;
    envs->all = all;
    all[envs->count] = (struct env){arena_text(assembly->arena, span_head_utf8(name, LONGEST_NAME)), .table = table};
    table_put(&envs->by_name, span_of(arena_text(assembly->arena, buffer_span(&assembly->scratch))), envs->count);
    return envs->count++;
}

static void close_commands(struct envs *envs, size_t depth)
{
    while (envs->open_count > depth)
        envs->commands[envs->open[--envs->open_count]].end_run = envs->runs.count;
}

static struct command *add_command(struct envs *envs, size_t env, size_t first_run, size_t end_run)
{
    struct command *commands =
        memory_grow(envs->commands, envs->command_count, &envs->command_capacity, sizeof *commands);
    if (!commands)
        return NULL;
    envs->commands = commands;
    commands[envs->command_count] = (struct command){env, first_run, .end_run = end_run};
    envs->all[env].command_count++;
    return &commands[envs->command_count++];
}

static struct complaint complaint_at(const struct envs *envs, struct assembly *assembly, const struct range *range,
                                     size_t index, struct span why)
{
    struct clip output = {.limit = MOST_OUTPUT};
    range_add_text(range, envs->output > range->start ? envs->output : range->start, index, &output);
    const struct complaint complaint = {why.length ? assembly_sentence(assembly, "%.*s", REASON_ARGUMENTS(why)) : NULL,
                                        assembly_keep(assembly, clip_take(&output)), range_line(range, index)->number};
    clip_free(&output);
    return complaint;
}

static void take_outcome(struct env *env, struct assembly *assembly, enum sign sign)
{
    if (*env->name && sign != SIGN_ENV_FAILED && sign != env->outcome)
        report_add_env_result(assembly->reading->report, span_of(env->name),
                              sign == SIGN_ENV_PASSED    ? ENV_OUTCOME_PASSED
                              : sign == SIGN_ENV_SKIPPED ? ENV_OUTCOME_SKIPPED
                                                         : ENV_OUTCOME_IGNORED);
    env->outcome = sign;
    env->has_ended = env->has_begun || !*env->name;
}

/* A quiet orchestrator may name the env of a failed command only in its summary, which has them in the same order. */
static void adopt_failed_command(struct envs *envs, size_t env)
{
    for (; envs->adopted < envs->command_count; envs->adopted++) {
        struct command *command = &envs->commands[envs->adopted];
        if (!*envs->all[command->env].name && envs->all[command->env].table == envs->all[env].table &&
            command->complaint.line) {
            command->env = env;
            envs->all[env].command_count++;
            return;
        }
    }
}

void envs_read(struct envs *envs, struct cutter *cutter, const struct range *range, size_t index)
{
    struct assembly *assembly = &cutter->assembly;
    const struct held_line *line = range_line(range, index);
    const enum sign sign = line->shape->sign;
    const struct pattern *match = line->table != USERS_ENV_TABLE
                                      ? shape_match(&assembly->patterns, line->shape, range_text(range, index))
                                  : pattern_match(cutter->env_pattern, range_text(range, index)) ? cutter->env_pattern
                                                                                                 : NULL;
    if (!match)
        return;
    const struct span name = span_trim(pattern_group(match, "env"));
    const struct span why = pattern_group(match, "why");
    size_t depth = 0;
    while (depth < envs->open_count && envs->all[envs->commands[envs->open[depth]].env].table != line->table)
        depth++;
    struct command *command = depth < envs->open_count ? &envs->commands[envs->open[depth]] : NULL;
    const size_t env = command && !name.length && sign != SIGN_COMMAND
                           ? command->env
                           : env_named(envs, assembly, line->table, name, sign);
    if (env == NOT_FOUND)
        return;
    command = command && command->env == env ? command : NULL;
    const bool is_retry = command && command->excuse == SIGN_COMMAND_AGAIN;
    if (sign == SIGN_ENV_FAILED && !envs->all[env].command_count)
        adopt_failed_command(envs, env);
    /* A quiet orchestrator does not show where a command starts. */
    if (!command && sign != SIGN_COMMAND && (sign <= SIGN_TIMED_OUT || !envs->all[env].command_count))
        command = add_command(envs, env, depth < envs->open_count ? envs->runs.count : envs->runs_at_line[line->table],
                              envs->runs.count);

    if (sign == SIGN_COMMAND && depth < MOST_NESTED_ENVS) {
        close_commands(envs, depth);
        envs->all[env].has_begun = true;
        if ((command = add_command(envs, env, envs->runs.count, NOT_FOUND))) {
            command->is_retry = is_retry;
            command->excuse = pattern_group(match, "ignored").length ? SIGN_COMMAND_IGNORED : SIGN_NONE;
            envs->open[envs->open_count++] = envs->command_count - 1;
        }
    } else if (sign >= SIGN_ENV_PASSED) {
        if (sign == SIGN_ENV_FAILED && !envs->all[env].complaint.why)
            envs->all[env].complaint = complaint_at(envs, assembly, range, index, why);
        take_outcome(&envs->all[env], assembly, sign);
        close_commands(envs, command && command->end_run == NOT_FOUND ? depth : envs->open_count);
    } else if (command && sign != SIGN_COMMAND) {
        if (sign == SIGN_COMMAND_FAILED || sign == SIGN_TIMED_OUT)
            command->complaint = complaint_at(envs, assembly, range, index, why);
        command->excuse = sign == SIGN_COMMAND_FAILED ? command->excuse : sign;
    }
    envs->runs_at_line[line->table] = envs->runs.count;
    envs->output = index + 1;
}

void envs_add_run(struct envs *envs, struct tg_run *run, size_t end)
{
    run_list_add(&envs->runs, run);
    envs->output = end;
}

static void add_failure(struct cutter *cutter, struct env *env, const struct complaint *complaint, bool is_unexplained)
{
    const char *const orchestrator = grammars[env->table]->name;
    const char *const note =
        assembly_sentence(&cutter->assembly, "%s failed%s%s%s%s%s", orchestrator, *env->name ? " in " : "", env->name,
                          is_unexplained ? ", and no failing test explains it" : "", complaint->why ? ": " : "",
                          complaint->why ? complaint->why : "");
    struct tg_run *run = cutter_new_failure(cutter, orchestrator, complaint->line,
                                            *env->name ? "failed environment" : "failed run", note);
    env->shows_failure = true;
    if (!run)
        return;
    run->env = *env->name ? env->name : NULL;
    run->name = runner_find(span_of(orchestrator)) ? NULL : orchestrator;
    test_edit(cutter->assembly.arena, run->failure)->details = complaint->output;
    cutter_add_run(cutter, run);
}

static bool is_excused(const struct envs *envs, const struct command *command)
{
    const enum sign outcome = envs->all[command->env].outcome;
    return (outcome && outcome != SIGN_ENV_FAILED) || command->excuse == SIGN_COMMAND_IGNORED ||
           command->excuse == SIGN_COMMAND_AGAIN;
}

/* A command that is known to have exited 0 ran again whatever failed in it. Returns how many of its runs failed. */
static size_t settle_runs(struct envs *envs, const struct command *command)
{
    const struct env *env = &envs->all[command->env];
    const bool has_exited_0 = !command->complaint.line && env->outcome == SIGN_ENV_PASSED;
    size_t failed = 0;
    for (size_t i = command->first_run; i < command->end_run; i++) {
        struct tg_run *run = envs->runs.items[i];
        run->is_retry |= command->is_retry || (has_exited_0 && failed);
        if (!tg_run_failed(run))
            continue;
        failed++;
        if (command->excuse == SIGN_COMMAND_AGAIN)
            run->is_ignored = env->outcome == SIGN_ENV_PASSED && !run->test_count;
        else
            run->is_ignored |= env->outcome == SIGN_ENV_IGNORED || command->excuse == SIGN_COMMAND_IGNORED ||
                               (command->complaint.line && is_excused(envs, command));
    }
    return failed;
}

void envs_conclude(struct envs *envs, struct cutter *cutter)
{
    close_commands(envs, 0);
    for (size_t i = 0; i < envs->command_count; i++) {
        struct command *command = &envs->commands[i];
        struct env *env = &envs->all[command->env];
        const bool counts = !is_excused(envs, command);
        const size_t failed = settle_runs(envs, command);
        env->shows_failure |= failed && counts;
        env->spare_failures += command->complaint.line ? 0 : failed;
        if (command->excuse != SIGN_TIMED_OUT && (failed || !counts))
            command->complaint.line = 0;
    }
    /* tox -p prints the stderr of all an env's commands after the last of them. */
    for (size_t i = 0; i < envs->command_count; i++) {
        const struct command *command = &envs->commands[i];
        struct env *env = &envs->all[command->env];
        if (command->complaint.line && env->spare_failures && command->excuse != SIGN_TIMED_OUT)
            env->spare_failures--;
        else if (command->complaint.line)
            add_failure(cutter, env, &command->complaint, command->excuse != SIGN_TIMED_OUT);
    }
    for (size_t i = 0; i < envs->count; i++)
        if (envs->all[i].outcome == SIGN_ENV_FAILED && !envs->all[i].shows_failure)
            add_failure(cutter, &envs->all[i], &envs->all[i].complaint, true);
}

void envs_free(struct envs *envs)
{
    free(envs->all);
    free(envs->commands);
    table_free(&envs->by_name);
    run_list_free(&envs->runs);
}
