/* Reading a section in any --tb style. */
#ifndef RUNNERS_PYTEST_EXPLAIN_H
#define RUNNERS_PYTEST_EXPLAIN_H

#include "runners/gleaning.h"

/* Sets the exception, message and place of `test`. What the text does not tell is left as it was. */
void section_explain(struct gleaning *gleaning, struct tg_test *test, struct span text);

/* The first file in the traceback that is named as test modules are, or nothing. */
struct span section_test_file(struct gleaning *gleaning, struct span text);

#endif
