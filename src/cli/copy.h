/* The copy of the input that --tee and --exec show. */
#ifndef CLI_COPY_H
#define CLI_COPY_H

#include <stdbool.h>
#include <stddef.h>

struct copy {
    int descriptor;
    bool failed; /* it has said why, and takes no more */
    bool is_within_line;
};

/* Returns how much it wrote. It waits a tenth of a second at most, so that a reader who has stalled can hold up neither
 * a signal nor a timeout. */
size_t copy_some(struct copy *copy, const char *bytes, size_t size);

/* For a reader who has stalled: whatever else is written to it, a warning or a report, is dropped too. */
void copy_give_up(struct copy *copy);

#endif
