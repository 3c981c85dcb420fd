/* A command and all that it starts: a process group, or a job object. There is one at a time.
 *
 * Signals are numbered as in os/signals.h. A system without processes fails in process_start and private_folder_new. */
#ifndef OS_PROCESS_H
#define OS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

/* Between the folders of PYTHONPATH. */
extern const char path_list_separator;

struct variable {
    const char *name;
    const char *value;
};

struct process_request {
    char *const *command;             /* found on PATH; ended by NULL */
    const struct variable *variables; /* set on top of our own */
    size_t variable_count;
    /* Our descriptor on which the output will be shown, or -1. If that is a terminal, the command writes to a terminal
     * of the same size, which adds nothing to its bytes. Its standard input is always ours. */
    int shown_on;
    const char *private_folder; /* removed if we are killed; or NULL */
};

struct process_state {
    bool has_ended;
    int status;            /* of its exit, unless there is a signal */
    int signal;            /* that killed it, or 0 */
    double paused_seconds; /* in all, by Ctrl-Z */
    /* From process_start on, a signal that asks us to end is passed on to the command, and only counted here. */
    int signal_count;
    int last_signal; /* but SIGINT replaces no other */
};

/* NULL with errno set on failure. If we die before process_free, even by SIGKILL, so does all that it has started. */
struct process *process_start(const struct process_request *request);

/* Its standard output and error, in one stream. Waits `milliseconds` at most, and returns 0 if nothing came. Once every
 * writer has closed the stream it returns -1; it then still waits, unless the command has ended. */
ptrdiff_t process_read(struct process *process, void *bytes, size_t size, int milliseconds);

/* At least as many bytes as could be read now. */
size_t process_unread(const struct process *process);

/* Never waits for the command. It also follows Ctrl-Z and the terminal's size, so call it at each tick. */
struct process_state process_look(struct process *process);

/* Sends the signal on which the recorder writes its stacks. Without signals it does nothing: the recorder has a timer.
 */
void process_ask_for_stacks(struct process *process);

/* Makes each Python print its stack and die, one after another. The first call returns whether any can be made to; call
 * it often, and read the output in between, until it returns false. */
bool process_abort_pythons(struct process *process);

/* As Ctrl-C does. */
void process_interrupt(struct process *process);

/* All that the command has started too, even after it has ended. */
void process_kill(struct process *process);

/* What the command has left running stays. */
void process_free(struct process *process);

/* Of any process, by the number that Python's os.getpid gives. */
bool process_exists(long id);

/* All our own variables as "NAME=VALUE", ended by NULL. */
char *const *process_environment(void);

/* A new folder among the temporary files, for this user alone. Returns its absolute path, which the caller frees; or
 * NULL with errno set. */
char *private_folder_new(void);

/* Makes a folder within it. False with errno set. */
bool private_folder_add(const char *path);

/* With all that it holds. */
void private_folder_remove(const char *path);

#endif
