/* Makes each Python in a process group print its stack and die, which faulthandler does on SIGABRT.
 *
 * They take turns, since dumps that are printed together mix within their lines. Parents go first: a test would
 * otherwise see its subprocess die, and move on from the place where it hung. */
#ifndef OS_POSIX_DUMPS_H
#define OS_POSIX_DUMPS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* A zeroed one has none. */
struct dumps {
    struct python *processes; /* oldest first */
    size_t count;
    size_t asked;
    double turn_end;
};

/* Finds the processes of the group that would print a dump. Without Linux's /proc it finds none. */
void dumps_start(struct dumps *dumps, pid_t group);

/* Call it often, and read their output in between. False once all have had their turn. */
bool dumps_continue(struct dumps *dumps);

void dumps_free(struct dumps *dumps);

#endif
