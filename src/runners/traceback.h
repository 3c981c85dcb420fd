/* Python's own tracebacks, which most runners print. */
#ifndef RUNNERS_TRACEBACK_H
#define RUNNERS_TRACEBACK_H

#include "runners/parser.h"

struct frame {
    struct span file;
    size_t line;
    struct span function;
    bool innermost_first; /* as faulthandler lists them */
};

/* Reads `File "a.py", line 3, in test_a`. */
bool frame_parse(struct patterns *patterns, struct span line, struct frame *frame);

/* The part of a path after its last slash of either kind. */
struct span path_base(struct span path);

/* An exception group draws a margin: "  | ValueError: a". */
struct span without_group_margin(struct span line);

/* Chooses where a failure is, from frames given outermost first: the deepest in the test's own file, else the deepest
 * outside installed libraries, else the deepest. A zeroed one has seen nothing. */
struct location {
    struct frame frame;
    struct span own_file; /* may be set beforehand; else it is that of the frame named like the test */
    enum { LOCATION_NONE, LOCATION_LIBRARY, LOCATION_PROJECT, LOCATION_OWN_FILE } rank;
};

void location_consider(struct location *location, const struct frame *frame, struct span test_name);
void location_apply(const struct location *location, struct failure *failure);

/* Splits "KeyError: 'a'" or "KeyboardInterrupt". */
bool exception_parse(struct span line, struct span *type, struct span *message);

/* Reads the last exception of a chain. False, changing nothing, if `text` holds no traceback. */
bool traceback_read(struct patterns *patterns, struct span text, struct span name, struct failure *failure);

/* A parser's `explain` for sections that hold such a traceback, or just an exception. */
struct failure traceback_explain(struct patterns *patterns, struct span text, struct span file, struct span name);

#endif
