/* A SIGKILL for us or for our process group would miss the command, which has a group of its own. The keeper is a
 * process outside both groups that waits for us to die, and then kills the command's. */
#ifndef OS_POSIX_KEEPER_H
#define OS_POSIX_KEEPER_H

#include <stdbool.h>
#include <sys/types.h>

struct keeper {
    pid_t id;
    int pipe; /* whose closing it waits for */
};

/* It also removes `private_folder`, which may be NULL. False with errno set. */
bool keeper_start(struct keeper *keeper, const char *private_folder);

/* In the command's process, before it can start anything. */
void keeper_watch_this_group(const struct keeper *keeper);

/* Ends it, if it was started, and leaves the command alone. */
void keeper_dismiss(struct keeper *keeper);

#endif
