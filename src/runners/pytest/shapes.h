/* The lines of pytest, and of its plugins. */
#ifndef RUNNERS_PYTEST_SHAPES_H
#define RUNNERS_PYTEST_SHAPES_H

#include "shapes/shape.h"

enum pytest_shape {
    PYTEST_HEADER,
    SUGAR_HEADER,
    PYTEST_PLATFORM,
    PYTEST_ROOT,
    PYTEST_COLLECTED,
    PYTEST_LAST_FAILED,
    XDIST_WORKERS,
    XDIST_START,
    PYTEST_DURATION,
    XDIST_RESULT,
    XDIST_FAILURE,
    PYTEST_TEST,
    PYTEST_FAILED,
    PYTEST_TEST_START,
    PYTEST_FIRST_TEST,
    NBVAL_TEST,
    PYTEST_DOTS,
    PYTEST_FILE_DOTS,
    SUGAR_FIRST_PROGRESS,
    SUGAR_PROGRESS,
    PRETTY_FAILURE,
    PYTEST_CLOSING,
    PYTEST_QUIET_CLOSING,
    PYTEST_RESULTS,
    PYTEST_RESULTS_COUNT,
    SUGAR_FAILED_TEST,
    PYTEST_MAIN_PART,
    PYTEST_PART,
    PYTEST_PLUGIN_PART,
    PYTEST_NOTE,
    PYTEST_TITLE,
    SUGAR_TITLE,
    PYTEST_CAPTURED,
    PYTEST_LISTED,
    PYTEST_INTERRUPT,
    PYTEST_STOP,
    PYTEST_INTERNAL_ERROR,
    PYTEST_TOO_MANY_WARNINGS,
    COV_FAILURE,
    COV_VERDICT,
    FLAKY_ATTEMPT,
    RETRY_ATTEMPT,
    PYTEST_PASS,
    PYTEST_FAILURE,
    PYTEST_RESULT,
    PYTEST_USAGE,
    PYTEST_SHAPE_COUNT = PYTEST_USAGE + 11,
};

extern const struct shape pytest_shapes[PYTEST_SHAPE_COUNT];

#define PYTEST(name) (&pytest_shapes[PYTEST_##name])

/* The text in the middle of a rule such as "==== title ====", or nothing. */
struct span rule_title(struct span text, char mark);

#endif
