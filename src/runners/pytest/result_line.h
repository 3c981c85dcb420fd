/* One line of a verbose run: "id PASSED [ 50%]". */
#ifndef RUNNERS_PYTEST_RESULT_LINE_H
#define RUNNERS_PYTEST_RESULT_LINE_H

#include "runners/pytest/outcome.h"

struct result_line {
    struct span id;
    size_t rest;            /* the offset of what follows the id and its space */
    struct outcome outcome; /* only if that is a word that stands alone */
    struct marker marker;
};

/* Splits a line that starts with an id. A path with spaces, or without "::", needs a clean result to be believed. */
bool result_line_read(struct span line, struct result_line *result);

#endif
