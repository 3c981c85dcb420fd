#include "exec/conclusion.h"

#include "base/table.h"
#include "exec/copies.h"
#include "exec/stacks.h"
#include "os/timer.h"

/* A shell round a runner that has crashed ends a moment later. */
static const double same_end_seconds = 1;

/* What is known of a run's death. */
struct death {
    const char *cause; /* or NULL */
    const char *exception;
    struct span stacks; /* or the traceback, or the last lines */
    double time;
};

/* The test that the text shows to have been running, or NULL. */
static const struct tg_test *blamed_in(const struct tg_run *text)
{
    for (size_t t = text && text->state == TG_INCOMPLETE ? text->test_count : 0; t-- > 0;)
        if (text->tests[t]->status == TG_ERRORED)
            return text->tests[t];
    return NULL;
}

static struct death death_of(const struct recorded_run *recorded, const struct tg_run *text,
                             const struct command_end *end, struct assembly *assembly)
{
    struct death death = {.time = recorded->gone_time > 0 ? recorded->gone_time : monotonic_time()};
    const struct span dump = stacks_crash_dump(span_of(recorded->last_lines));
    const struct tg_test *blamed = blamed_in(text);
    const char *own_cause = NULL;
    if (recorded->stacks) {
        death.stacks = span_of(recorded->stacks);
    } else if (recorded->death.exception) {
        const char *const message = recorded->death.message;
        death.exception = recorded->death.exception;
        death.stacks = span_of(recorded->death.details);
        own_cause = assembly_sentence(assembly, "%s%s%.*s", death.exception, message ? ": " : "",
                                      REASON_ARGUMENTS(span_of(message)));
    } else {
        death.exception = blamed ? blamed->extra->exception : NULL;
        death.stacks = dump.length ? dump : span_of(recorded->last_lines);
        own_cause = assembly_keep_line(assembly, dump);
    }
    const char *const reason = death.time + same_end_seconds >= end->time ? end->reason : NULL;
    death.cause = reason && own_cause ? assembly_sentence(assembly, "%s; %s", reason, own_cause)
                  : reason            ? reason
                                      : own_cause;
    return death;
}

/* A test that had failed before it died, in its teardown for instance, keeps that failure. */
static void blame(struct tg_test *test, const struct running_test *running, const struct death *death,
                  const char *message, struct assembly *assembly)
{
    struct test_extra *extra = test_edit(assembly->arena, test);
    const struct stack stack = stacks_find_test(death->stacks, span_of(running->file), span_of(test->name));
    struct buffer details = {0};
    buffer_add(&details, buffer_span(&running->details.kept));
    if (status_is_bad(test->status)) {
        buffer_format(&details, "\n\n%s", message);
    } else {
        test->status = TG_ERRORED;
        test->file = running->file;
        extra->exception = death->exception;
        extra->message = message;
        extra->file_line = stack.line;
    }
    buffer_add_text(&details, "\n\n");
    buffer_add(&details, stack.text);
    extra->details = assembly_keep(assembly, buffer_span(&details));
    extra->output = assembly_keep(assembly, buffer_span(&running->output));
    test->duration = death->time > running->since ? death->time - running->since : 0;
    test->duration_source = DURATION_CLOCK;
    buffer_free(&details);
}

static void add_death(struct tg_run *run, const struct recorded_run *recorded, const struct tg_run *text,
                      const struct command_end *end, struct assembly *assembly)
{
    const bool is_alive = end->is_running && recorded->gone_time <= 0;
    const struct death death = death_of(recorded, text, end, assembly);
    const char *const cause = is_alive ? NOT_ENDED : death.cause ? death.cause : "it crashed, exited or was killed";
    const char *const message =
        is_alive ? "this test was still running when the report was last written"
                 : assembly_sentence(assembly, "the run died while this test was running: %s", cause);
    run->state = TG_INCOMPLETE;
    for (size_t i = 0; i < recorded->running_count; i++) {
        struct tg_test **place = &run->tests[recorded->running[i].index];
        struct tg_test *test = copy_test(*place, assembly->arena);
        if (!test)
            return;
        blame(test, &recorded->running[i], &death, message, assembly);
        *place = test;
        run->note = assembly_sentence(assembly, "the run did not get past %.*s (%s)",
                                      REASON_ARGUMENTS(span_of(test->id)), cause);
    }
    if (recorded->running_count)
        return;
    struct tg_test *failure = run_add_failure(
        assembly->arena, run, "incomplete run",
        assembly_sentence(assembly, "the run %s (%s)", is_alive ? "has not finished" : "died outside any test", cause));
    if (failure)
        test_edit(assembly->arena, failure)->details =
            assembly_keep(assembly, stacks_find_test(death.stacks, NO_SPAN, NO_SPAN).text);
}

/* The text has the runner's own words for a failure, and sees what happens after the recorder's last note. */
static void add_failure(struct tg_run *run, const struct recorded_run *recorded, const struct tg_run *text,
                        struct assembly *assembly)
{
    const bool has_ended_plainly = text && text->state != TG_INCOMPLETE && !run->stopped_early;
    if (text && text->failure && (recorded->failure || has_ended_plainly)) {
        run->failure = text->failure;
        run->note = text->note;
        run->declared_failure = true;
    } else if (recorded->failure) {
        struct tg_test *failure = run_add_failure(assembly->arena, run, "failed run", recorded->failure);
        if (failure)
            test_edit(assembly->arena, failure)->details = recorded->last_lines;
    }
}

/* unittest captures nothing without --buffer, but a verbose run's text shows what each test printed. */
static void add_output(struct tg_run *run, const struct tg_run *text, struct arena *arena)
{
    struct table printed = {0};
    for (size_t t = 0; t < text->test_count; t++)
        if (text->tests[t]->extra->output)
            table_put(&printed, span_of(text->tests[t]->id), t);
    for (size_t t = 0; printed.count && t < run->test_count; t++) {
        const size_t found = run->tests[t]->extra->output ? NOT_FOUND : table_get(&printed, span_of(run->tests[t]->id));
        struct tg_test *test = found == NOT_FOUND ? NULL : copy_test(run->tests[t], arena);
        if (test) {
            test_edit(arena, test)->output = text->tests[found]->extra->output;
            run->tests[t] = test;
        }
    }
    table_free(&printed);
}

struct tg_run *conclude(const struct recorded_run *recorded, const struct tg_run *text, const struct command_end *end,
                        struct assembly *assembly)
{
    struct tg_run *run = arena_new(assembly->arena, 1, sizeof *run);
    struct tg_test **tests = arena_new(assembly->arena, recorded->run.test_count + 1, sizeof(struct tg_test *));
    if (!run || !tests)
        return NULL;
    *run = recorded->run;
    run->tests = tests;
    for (size_t t = 0; t < run->test_count; t++)
        tests[t] = recorded->run.tests[t];
    if (recorded_run_died(recorded))
        add_death(run, recorded, text, end, assembly);
    else
        add_failure(run, recorded, text, assembly);
    if (text) {
        run->env = text->env ? text->env : run->env;
        run->name = run->name ? run->name : text->name;
        run->is_retry |= text->is_retry;
        run->is_ignored = text->is_ignored;
        add_output(run, text, assembly->arena);
    }
    return run;
}
