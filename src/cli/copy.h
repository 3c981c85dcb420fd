/* The copy of the input that --tee and --exec show. */
#ifndef CLI_COPY_H
#define CLI_COPY_H

#include "cli/arguments.h"

struct copy {
    int descriptor;
    bool failed; /* it has said why, and takes no more */
    bool is_within_line;
};

/* Asked at each tick of a wait. Once it is true, a reader who has stalled is given up, so that it can hold up neither a
 * signal nor a time-out. */
typedef bool urgency_fn(void *user);

struct copy copy_new(const struct arguments *arguments);

void copy_all(struct copy *copy, const char *bytes, size_t size, urgency_fn *is_urgent, void *user);

/* What we write where the copy went has to start a line: a workflow command would not work otherwise. */
void copy_end_line(struct copy *copy, const struct arguments *arguments, urgency_fn *is_urgent, void *user);

#endif
