/* Python's own tracebacks, which most runners print. */
#ifndef ASSEMBLE_TRACEBACK_H
#define ASSEMBLE_TRACEBACK_H

#include "assemble/assembly.h"

/* What a text says of a failure. All of it lies within that text, or is constant. */
struct failure {
    struct span exception;
    struct span message;
    struct span file;
    size_t file_line;
    bool is_in_test; /* a frame is the test's own function, so it was not raised by a teardown */
};

/* Reads the text of a section. `file` is the test's own, or empty. */
typedef struct failure explain_fn(struct patterns *patterns, struct span text, struct span file, struct span name);

/* Sets the exception, message and place of `test`. What `text` does not tell is left as it was. */
void test_explain(struct assembly *assembly, struct tg_test *test, explain_fn *explain, struct span text);

struct frame {
    struct span file;
    size_t line;
    struct span function;
    bool innermost_first; /* as faulthandler lists them */
};

/* Reads `File "a.py", line 3, in test_a`, also behind the margin of an exception group. */
bool frame_parse(struct patterns *patterns, struct span line, struct frame *frame);

/* The part of a path after its last slash of either kind. */
struct span path_base(struct span path);

/* Whether the last parts of `path` are `tail`, whichever way their slashes lean. */
bool path_ends(struct span path, struct span tail);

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

/* Whether the line leads from one exception of a chain to the next. */
bool traceback_joins_chain(struct span line);

/* Reads the last exception of a chain. False, changing nothing, if `text` holds no traceback. */
bool traceback_read(struct patterns *patterns, struct span text, struct span file, struct span name,
                    struct failure *failure);

/* An explain_fn for sections that hold such a traceback, or just an exception. */
struct failure traceback_explain(struct patterns *patterns, struct span text, struct span file, struct span name);

#endif
