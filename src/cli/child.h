/* The command of --exec: starting it, reading its output, passing signals on, and stopping it when its time is up. */
#ifndef CLI_CHILD_H
#define CLI_CHILD_H

#include "cli/arguments.h"
#include "cli/dumps.h"

/* Times are those of monotonic_time, and 0 until they are set. */
struct child {
    const struct arguments *arguments;
    pid_t id;        /* also that of its process group */
    int output;      /* a pipe from its standard output and error; -1 after the end */
    int start_error; /* an errno, or 0 */
    bool has_ended;
    bool has_survived; /* SIGKILL, and so only counts as ended */
    int wait_status;

    double deadline; /* of --timeout */
    bool timed_out;
    bool is_dumping;
    struct dumps dumps;
    double kill_time;

    /* A process that the command left behind may keep the pipe open for ever. */
    size_t unread; /* of what was in the pipe when the command ended */
    double last_read_time;

    char reason[160];
};

/* A command that cannot start gets an error, and has ended with the status 127. */
void child_start(struct child *child, const struct arguments *arguments);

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
