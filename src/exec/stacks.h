/* Where a test was when its run died, from faulthandler's dumps or from a traceback. */
#ifndef EXEC_STACKS_H
#define EXEC_STACKS_H

#include "base/span.h"

struct stack {
    struct span text;
    size_t line; /* the deepest in the test's own file, or 0 */
};

/* `stacks` are those of one process or more, parted by form feeds. Gives the one that is most likely the test's. */
struct stack stacks_find_test(struct span stacks, struct span file, struct span name);

/* The output from the heading of the last crash on; empty if there is none. */
struct span stacks_crash_dump(struct span output);

#endif
