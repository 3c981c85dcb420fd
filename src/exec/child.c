#include "exec/child.h"

#include "base/memory.h"
#include "exec/recorder.h"
#include "model/options.h"
#include "os/signals.h"
#include "os/timer.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { STATUS_TIMED_OUT = 124, STATUS_NOT_STARTED = 127, STATUS_SIGNALLED = 128 };

enum { DUMP_TICK_MILLISECONDS = 5 };

/* For the command's last words, after a signal that tells it to end. */
static const double grace_seconds = 5;
/* The same after a second signal: GitHub sends SIGINT, later SIGTERM, and SIGKILL 2.5 seconds after that. */
static const double short_grace_seconds = 1;
/* For the recorder to begin writing its stacks, and then to end. */
static const double stacks_seconds = 2;
static const double stack_writing_seconds = 0.1;
/* For a dump to pass through tox or tee. */
static const double relay_seconds = 0.3;
/* For the output of processes that the command left behind. */
static const double linger_seconds = 1;

void child_start(struct child *child, const struct exec_request *request, const char *recorder_folder)
{
    static const char *const switches[] = {"PYTHONUNBUFFERED", "PYTHONFAULTHANDLER"};
    struct variable variables[COUNT_OF(switches) + 1];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (!getenv(switches[i]))
            variables[count++] = (struct variable){switches[i], "1"};
    struct buffer python_path = {0};
    if (recorder_folder) {
        recorder_python_path(&python_path, recorder_folder);
        variables[count++] = (struct variable){"PYTHONPATH", buffer_text(&python_path)};
    }
    *child = (struct child){.request = request};
    child->process = process_start(
        &(struct process_request){request->command, variables, count, request->shown_on, recorder_folder});
    const int cause = errno;
    buffer_free(&python_path);
    if (child->process) {
        child->deadline = request->timeout > 0 ? monotonic_time() + request->timeout : 0;
        return;
    }
    child->state = (struct process_state){.has_ended = true, .status = STATUS_NOT_STARTED};
    snprintf(child->reason, sizeof child->reason, "cannot run %.80s: %s", request->command[0], strerror(cause));
    diagnose(request->options, TG_SEVERITY_ERROR, NULL, 0, "%s", child->reason);
}

/* After SIGINT the command need not end: a debugger goes on. */
static bool must_end(const struct child *child)
{
    return child->state.last_signal && child->state.last_signal != SIGINT;
}

static bool has_ended(const struct child *child)
{
    return child->state.has_ended || child->has_survived;
}

static void kill_within(struct child *child, double seconds)
{
    const double time = monotonic_time() + seconds;
    if (child->kill_time <= 0 || time < child->kill_time)
        child->kill_time = time;
}

static void time_out(struct child *child)
{
    child->timed_out = true;
    child->stage = CHILD_GIVING_STACKS;
    child->stacks_end = monotonic_time() + stacks_seconds;
    process_ask_for_stacks(child->process);
}

void child_has_given_stacks(struct child *child)
{
    const double end = monotonic_time() + stack_writing_seconds;
    child->stacks_end = end < child->stacks_end ? end : child->stacks_end;
}

static void follow_time_out(struct child *child)
{
    if (child->stage == CHILD_ABORTING && !process_abort_pythons(child->process)) {
        child->stage = CHILD_DYING;
        kill_within(child, relay_seconds);
    }
    if (child->stage != CHILD_GIVING_STACKS || monotonic_time() < child->stacks_end)
        return;
    child->stage = process_abort_pythons(child->process) ? CHILD_ABORTING : CHILD_DYING;
    if (child->stage == CHILD_ABORTING)
        return;
    /* A Python without faulthandler shows its stack for KeyboardInterrupt. */
    process_interrupt(child->process);
    kill_within(child, grace_seconds);
}

double child_seconds_left(const struct child *child)
{
    const double least = 0.001;
    const double left = child->deadline + child->state.paused_seconds - monotonic_time();
    return child->deadline <= 0 ? 0 : left > least ? left : least;
}

/* A process of another user, under sudo for instance, takes no signal of ours. The report must not wait for it. */
static void kill_all(struct child *child)
{
    process_kill(child->process);
    if (has_ended(child) || monotonic_time() < child->kill_time + grace_seconds)
        return;
    diagnose(child->request->options, TG_SEVERITY_ERROR, child->request->command[0], 0,
             "the command could not be killed, and may still be running");
    child->has_survived = true;
}

bool child_watch(struct child *child)
{
    if (!child->process)
        return false;
    child->state = process_look(child->process);
    const bool is_late = child->deadline > 0 && monotonic_time() >= child->deadline + child->state.paused_seconds;
    if (is_late && !child->timed_out && !has_ended(child))
        time_out(child);
    if (child->stop_time <= 0 && (has_ended(child) || child->timed_out || must_end(child)))
        child->stop_time = monotonic_time();
    follow_time_out(child);
    if (must_end(child))
        kill_within(child, child->state.signal_count > 1 ? short_grace_seconds : grace_seconds);
    if (child->kill_time > 0 && monotonic_time() >= child->kill_time)
        kill_all(child);
    return is_late || child->state.last_signal;
}

static bool was_stopped(const struct child *child)
{
    return child->timed_out || child->state.last_signal;
}

static bool has_lingered_enough(struct child *child)
{
    if (child->last_read_time <= 0) {
        child->unread = process_unread(child->process);
        /* A shell dies of a signal at once, while the runner under it still has its report to print. */
        child->last_read_time = monotonic_time() + (was_stopped(child) ? grace_seconds : linger_seconds);
    }
    return !child->unread && monotonic_time() >= child->last_read_time;
}

ptrdiff_t child_read(struct child *child, void *bytes, size_t size, int milliseconds)
{
    const bool is_done = has_ended(child) && child->stage != CHILD_ABORTING;
    if (!child->process || (is_done && has_lingered_enough(child)))
        return -1;
    const bool is_hurried = child->stage == CHILD_ABORTING && milliseconds > DUMP_TICK_MILLISECONDS;
    const ptrdiff_t length =
        process_read(child->process, bytes, size, is_hurried ? DUMP_TICK_MILLISECONDS : milliseconds);
    child->unread -= length > 0 && (size_t)length < child->unread ? (size_t)length : child->unread;
    return length >= 0 ? length : is_done ? -1 : 0;
}

static int status_of(const struct child *child)
{
    const struct process_state *state = &child->state;
    if (!state->has_ended && state->last_signal)
        return STATUS_SIGNALLED + state->last_signal;
    if (state->signal)
        return STATUS_SIGNALLED + state->signal;
    return child->timed_out && !state->status ? STATUS_TIMED_OUT : state->status;
}

static void describe_ending(struct child *child)
{
    char *const text = child->reason;
    const size_t size = sizeof child->reason;
    const char *const timeout = child->request->timeout_text;
    if (child->timed_out)
        snprintf(text, size, "timed out after %s%s", timeout, strpbrk(timeout, "smhd") ? "" : "s");
    else if (child->state.signal && !must_end(child))
        signals_describe(text, size, "killed", child->state.signal);
    else if (child->state.last_signal)
        signals_describe(text, size, must_end(child) ? "killed" : "interrupted", child->state.last_signal);
    else if (child->process && child->status)
        snprintf(text, size, "the command exited with status %d", child->status);
}

void child_finish(struct child *child)
{
    child->status = status_of(child);
    describe_ending(child);
    /* What a command leaves running of its own accord, a build server for instance, is its business. */
    if (was_stopped(child))
        process_kill(child->process);
    /* The console would otherwise show only the dump, which looks like a crash. */
    if (child->timed_out)
        diagnose(child->request->options, TG_SEVERITY_ERROR, child->request->command[0], 0, "%s", child->reason);
    process_free(child->process);
    child->process = NULL;
}
