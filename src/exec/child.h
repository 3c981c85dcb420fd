/* One execution of the command: reading its output, and stopping it on a signal or when its time is up. */
#ifndef EXEC_CHILD_H
#define EXEC_CHILD_H

#include "os/process.h"
#include "testglean.h"

/* What the user asked for. */
struct exec_request {
    char **command; /* ended by NULL */
    double timeout; /* seconds; 0 for none */
    const char *timeout_text;
    int shown_on; /* as in struct process_request */
    const tg_options *options;
};

/* Times are those of monotonic_time, and 0 until they are set. */
struct child {
    const struct exec_request *request;
    struct process *process; /* NULL if it could not start */
    struct process_state state;
    bool has_survived; /* being killed, and so only counts as ended */

    double deadline; /* of --timeout */
    bool timed_out;
    bool is_aborting;
    double kill_time;

    /* A process that the command left behind may keep its output open for ever. */
    size_t unread; /* of what was waiting when the command ended */
    double last_read_time;

    char reason[160];
};

/* A command that cannot start gets an error, and has ended with the status 127. */
void child_start(struct child *child, const struct exec_request *request);

/* As read(2), but it never fails, and returns 0 only when the command has ended. */
size_t child_read(struct child *child, void *bytes, size_t size);

/* Acts on signals and deadlines; call it at each tick of a wait. Returns whether a signal has come or the time is up.
 */
bool child_watch(struct child *child);

/* For tg_ending_fn. */
enum tg_ending child_ending(struct child *child, const char **reason);

/* After child_read has returned 0. Returns the status as a shell would give it. */
int child_finish(struct child *child);

#endif
