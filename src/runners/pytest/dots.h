/* One line of a run that does not name its tests: "tests/test_a.py ..F. [ 50%]". */
#ifndef RUNNERS_PYTEST_DOTS_H
#define RUNNERS_PYTEST_DOTS_H

#include "model/report.h"
#include "runners/pytest/outcome.h"

struct dots_line {
    struct span file; /* empty under -q and xdist, and where a line goes on from a full one */
    struct span letters;
    struct marker marker;
    bool is_clean; /* the letters are all pytest's own, and so no output or plugin's */
};

struct dots_line dots_line_read(struct span text);

/* Adds the letters to their statuses, and returns how many reports of tests they are. */
size_t dots_line_count(const struct dots_line *line, size_t statuses[STATUS_COUNT]);

/* Where the dots start in a line that ends in a marker, whatever stands before them; or NOT_FOUND. */
size_t dots_line_start(struct span text);

#endif
