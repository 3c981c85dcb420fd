/* Reading the text of a failure in any --tb style. */
#ifndef RUNNERS_PYTEST_FAILURE_H
#define RUNNERS_PYTEST_FAILURE_H

#include "assemble/traceback.h"

/* `file` is the test's own, or empty. */
struct failure failure_explain(struct patterns *patterns, struct span text, struct span file, struct span name);

/* Splits the first line of an exception's text. An assertion's has no type. */
bool failure_split_exception(struct span text, struct span *type, struct span *message);

/* The first file in the traceback that is named as test modules are, or nothing. */
struct span failure_test_file(struct patterns *patterns, struct span text);

#endif
