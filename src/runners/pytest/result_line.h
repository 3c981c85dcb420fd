/* One line of a verbose run: "id PASSED [ 50%]". */
#ifndef RUNNERS_PYTEST_RESULT_LINE_H
#define RUNNERS_PYTEST_RESULT_LINE_H

#include "runners/pytest/outcome.h"

struct result_line {
    struct span id;
    struct span rest;
    struct outcome outcome;
    struct marker marker;
};

/* Splits a line that starts with an id. A path with spaces, or without "::", needs a clean result to be believed. */
bool result_line_from_id(struct span line, bool is_parallel, struct result_line *result);

/* Whether the line is a result, or an id that waits for one, which is enough to open a run. */
bool result_line_opens_run(struct span text);

#endif
