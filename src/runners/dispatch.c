#include "runners/dispatch.h"

#include "base/memory.h"
#include "runners/crash.h"
#include "runners/pytest/pytest.h"
#include "runners/unittest/unittest.h"

#include <stdlib.h>

/* pytest runs unittest's cases, so its frames decide first whose crash a dump shows. */
static const struct runner_reader *const runners[] = {&pytest_runner, &unittest_runner};

enum {
    RUNNER_COUNT = COUNT_OF(runners),
    NO_RUNNER = RUNNER_COUNT,
    MOST_LISTENERS = 4, /* a run under this many others without an end is taken for dead */
};

struct dispatcher {
    struct findings findings;
    void *states[RUNNER_COUNT];
    size_t active;
    struct dispatcher *listener; /* reads the active run's output as if that run were dead; see runner.h */
    struct dump dump;
};

static void destroy(struct dispatcher *dispatcher)
{
    if (!dispatcher)
        return;
    destroy(dispatcher->listener);
    for (size_t i = 0; i < RUNNER_COUNT; i++)
        if (dispatcher->states[i])
            runners[i]->destroy(dispatcher->states[i]);
    run_list_free(&dispatcher->findings.runs);
    run_list_free(&dispatcher->findings.doubtful);
    clip_free(&dispatcher->dump.text);
    free(dispatcher);
}

static struct dispatcher *create(struct gleaning *gleaning)
{
    struct dispatcher *dispatcher = memory_new(1, sizeof *dispatcher);
    if (!dispatcher)
        return NULL;
    dispatcher->findings = (struct findings){.gleaning = gleaning, .previous_time = UNKNOWN_TIME};
    dispatcher->active = NO_RUNNER;
    dispatcher->dump.text = gleaning_clip(gleaning);
    for (size_t i = 0; i < RUNNER_COUNT; i++) {
        dispatcher->states[i] = runners[i]->create(&dispatcher->findings);
        if (!dispatcher->states[i]) {
            destroy(dispatcher);
            return NULL;
        }
    }
    return dispatcher;
}

/* Forgets what the listener is in the middle of. Its whole runs go to `keep`, if that is not NULL. */
static void dismiss_listener(struct dispatcher *dispatcher, struct run_list *keep)
{
    if (!dispatcher->listener)
        return;
    if (keep)
        run_list_move(keep, &dispatcher->listener->findings.runs);
    destroy(dispatcher->listener);
    dispatcher->listener = NULL;
}

static void finish_active(struct dispatcher *dispatcher)
{
    if (dispatcher->active == NO_RUNNER)
        return;
    runners[dispatcher->active]->finish(dispatcher->states[dispatcher->active]);
    dispatcher->active = NO_RUNNER;
    run_list_move(&dispatcher->findings.runs, &dispatcher->findings.doubtful);
}

static void finish_all(struct dispatcher *dispatcher)
{
    finish_active(dispatcher);
    if (dispatcher->listener)
        finish_all(dispatcher->listener);
    dismiss_listener(dispatcher, &dispatcher->findings.runs);
}

static void close_active(struct dispatcher *dispatcher)
{
    struct findings *findings = &dispatcher->findings;
    dispatcher->active = NO_RUNNER;
    dismiss_listener(dispatcher, &findings->doubtful);
    if (findings->runs.count && findings->runs.items[findings->runs.count - 1]->state == TG_VERIFIED)
        findings->doubtful.count = 0;
    run_list_move(&findings->runs, &findings->doubtful);
}

static void offer(struct dispatcher *dispatcher, const struct line *line)
{
    for (size_t i = 0; i < RUNNER_COUNT; i++) {
        const enum claim claim = runners[i]->read(dispatcher->states[i], line);
        if (claim != CLAIM_IDLE) {
            dispatcher->active = claim == CLAIM_CLOSED ? NO_RUNNER : i;
            return;
        }
    }
}

static void dispatch(struct dispatcher *dispatcher, const struct line *line);

/* A later run may come in an envelope that the dead one did not have. */
static void overhear(struct dispatcher *dispatcher, const struct line *line)
{
    if (!dispatcher->listener)
        dispatcher->listener = create(dispatcher->findings.gleaning);
    struct line unwrapped = *line;
    unwrapped.text = line_unwrapped(line);
    if (dispatcher->listener)
        dispatch(dispatcher->listener, &unwrapped);
}

static void dispatch(struct dispatcher *dispatcher, const struct line *line)
{
    const size_t active = dispatcher->active;
    switch (active == NO_RUNNER ? CLAIM_OVER : runners[active]->read(dispatcher->states[active], line)) {
    case CLAIM_OUTPUT:
        overhear(dispatcher, line);
        break;
    case CLAIM_OWN:
        break;
    case CLAIM_PERHAPS:
        dismiss_listener(dispatcher, &dispatcher->findings.doubtful);
        break;
    case CLAIM_PROOF:
        dismiss_listener(dispatcher, NULL);
        break;
    case CLAIM_CLOSED:
        close_active(dispatcher);
        break;
    case CLAIM_IDLE:
    case CLAIM_OVER:
        if (active != NO_RUNNER)
            finish_all(dispatcher);
        offer(dispatcher, line);
        break;
    }
    dispatcher->findings.previous_time = line->clock.time;
}

/* Dots say too little to open a run, so the dump of a crash may be the only sign that there was one. */
static void mourn(struct dispatcher *dispatcher)
{
    struct gleaning *gleaning = dispatcher->findings.gleaning;
    const struct span text = clip_take(&dispatcher->dump.text);
    const struct span cause = crash_cause(text);
    for (size_t i = 0; cause.length && i < RUNNER_COUNT; i++) {
        struct frame frame;
        if (!crash_find_test(gleaning, text, runners[i]->harness, &frame))
            continue;
        struct tg_run *run =
            run_new(gleaning->arena, runner_named(runners[i]->name), gleaning->source, dispatcher->dump.line);
        if (!run)
            return;
        struct tg_test *test = frame.function.length ? gleaning_test(gleaning, run->line) : NULL;
        run->tests = test ? arena_new(gleaning->arena, 1, sizeof(struct tg_test *)) : NULL;
        if (run->tests) {
            runners[i]->name_test(gleaning, test, frame.file, frame.function);
            crash_blame(gleaning, test, text, runners[i]->harness);
            gleaning_apply_capture(gleaning, run, test);
            run->tests[run->test_count++] = test;
        }
        crash_conclude(gleaning, run, run->tests ? test : NULL, cause);
        run_list_add(&dispatcher->findings.runs, run);
        return;
    }
}

/* Gives up on the oldest of too many unfinished runs, so that no line is read more than a few times. */
static void limit_listeners(struct dispatcher **top)
{
    size_t count = 0;
    for (const struct dispatcher *listener = (*top)->listener; listener; listener = listener->listener)
        count++;
    if (count <= MOST_LISTENERS)
        return;
    struct dispatcher *oldest = *top;
    finish_active(oldest);
    *top = oldest->listener;
    oldest->listener = NULL;
    run_list_move(&oldest->findings.gleaning->reading->report->runs, &oldest->findings.runs);
    destroy(oldest);
}

static void *open_stream(void *user, struct span env)
{
    (void)env;
    struct dispatcher **top = memory_new(1, sizeof(struct dispatcher *));
    if (top && (*top = create(user)))
        return top;
    free(top);
    return NULL;
}

static enum activity read_line(void *stream, const struct line *line)
{
    struct dispatcher **top = stream;
    if ((*top)->dump.text.kept.length && dump_ends_before(&(*top)->dump, line))
        mourn(*top);
    if ((*top)->active == NO_RUNNER)
        dump_read(&(*top)->dump, line);
    dispatch(*top, line);
    if ((*top)->listener)
        limit_listeners(top);
    return (*top)->active == NO_RUNNER ? ACTIVITY_IDLE : runners[(*top)->active]->activity;
}

static void close_stream(void *stream, const struct stream_end *end)
{
    (void)end;
    struct dispatcher *dispatcher = *(struct dispatcher **)stream;
    const struct gleaning *gleaning = dispatcher->findings.gleaning;
    if (!gleaning->abandoned) {
        mourn(dispatcher);
        finish_all(dispatcher);
        run_list_move(&gleaning->reading->report->runs, &dispatcher->findings.runs);
    }
    destroy(dispatcher);
    free(stream);
}

struct line_sink dispatch_sink(struct gleaning *gleaning)
{
    return (struct line_sink){open_stream, read_line, close_stream, NULL, gleaning};
}
