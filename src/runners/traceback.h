/* Python's own tracebacks, which both runners print. */
#ifndef RUNNERS_TRACEBACK_H
#define RUNNERS_TRACEBACK_H

#include "runners/gleaning.h"

struct frame {
    struct span file;
    size_t line;
    struct span function;
    bool innermost_first; /* as faulthandler lists them */
};

/* Reads `File "a.py", line 3, in test_a`. */
bool frame_parse(struct gleaning *gleaning, struct span line, struct frame *frame);

/* An exception group draws a margin: "  | ValueError: a". */
struct span without_group_margin(struct span line);

/* Chooses where a failure is, from frames given outermost first: the deepest in the test's own file, else the deepest
 * outside installed libraries, else the deepest. A zeroed one has seen nothing. */
struct culprit {
    struct frame frame;
    struct span own_file; /* may be set beforehand; else it is that of the frame named like the test */
    enum { CULPRIT_NONE, CULPRIT_LIBRARY, CULPRIT_PROJECT, CULPRIT_OWN_FILE } rank;
};

void culprit_consider(struct culprit *culprit, const struct frame *frame, struct span test_name);
void culprit_apply(const struct culprit *culprit, struct gleaning *gleaning, struct tg_test *test);

/* Splits "KeyError: 'a'" or "KeyboardInterrupt". */
bool exception_parse(struct span line, struct span *type, struct span *message);

/* Sets the exception, message, file and line of `test` from the last exception of a chain. False, changing nothing, if
 * `text` holds no traceback. */
bool traceback_explain(struct gleaning *gleaning, struct tg_test *test, struct span text);

#endif
