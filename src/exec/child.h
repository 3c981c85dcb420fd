/* One execution of the command: reading its output, and stopping it on a signal or when its time is up. */
#ifndef EXEC_CHILD_H
#define EXEC_CHILD_H

#include "exec/request.h"
#include "os/process.h"

/* The steps of a time-out. */
enum child_stage { CHILD_RUNNING, CHILD_GIVING_STACKS, CHILD_ABORTING, CHILD_DYING };

/* Times are those of monotonic_time, and 0 until they are set. */
struct child {
    const struct exec_request *request;
    struct process *process; /* NULL if it could not start, and after child_finish */
    struct process_state state;
    bool has_survived; /* being killed, and so only counts as ended */

    double deadline; /* of --timeout */
    bool timed_out;
    enum child_stage stage;
    double stacks_end;
    double kill_time;
    double stop_time; /* when it first ended, timed out or got a signal */

    /* A process that the command left behind may keep its output open for ever. */
    size_t unread; /* of what was waiting when the command ended */
    double last_read_time;

    /* After child_finish. */
    int status;       /* as a shell would give it */
    char reason[160]; /* why it was stopped or has failed; else empty */
};

/* `recorder_folder` may be NULL. A command that cannot start gets an error, and has ended with the status 127. */
void child_start(struct child *child, const struct exec_request *request, const char *recorder_folder);

/* Waits `milliseconds` at most. Returns 0 if nothing came, and -1 once the command has ended and all is read. */
ptrdiff_t child_read(struct child *child, void *bytes, size_t size, int milliseconds);

/* Acts on signals and deadlines; call it at each tick. Returns whether a signal has come or the time is up. */
bool child_watch(struct child *child);

/* Lets the time-out go on, without waiting any longer for the recorder. */
void child_has_given_stacks(struct child *child);

/* Until the time-out; 0 without one. */
double child_seconds_left(const struct child *child);

/* Whether we were asked to end, and passed that on. */
static inline bool child_was_signalled(const struct child *child)
{
    return child->state.last_signal;
}

void child_finish(struct child *child);

#endif
