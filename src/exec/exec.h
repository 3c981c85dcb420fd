/* --exec: runs the command, and again for --rerun, and makes reports of what the recorder and the output tell. */
#ifndef EXEC_EXEC_H
#define EXEC_EXEC_H

#include "exec/request.h"

struct exec;

struct exec_outcome {
    int status;     /* the command's, as a shell would give it; never 0 just because a rerun passed */
    bool has_error; /* some of the output could not be read */
};

/* Whoever is given a report frees it before returning. It is NULL when memory has run out. */
struct exec_listener {
    void (*show)(void *user, struct exec *exec, const char *bytes, size_t size);
    void (*end_output)(void *user, struct exec *exec);    /* of one attempt */
    void (*write_interim)(void *user, tg_report *report); /* may be NULL */
    void (*write_final)(void *user, tg_report *report, struct exec_outcome outcome);
    void *user;
};

void exec_run(const struct exec_request *request, const struct exec_listener *listener);

/* For a listener that has to wait: call it at each tick. Returns whether a signal has come or the time is up. */
bool exec_watch(struct exec *exec);

#endif
