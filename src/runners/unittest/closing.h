/* "Ran 3 tests in 0.010s", and then "FAILED (failures=1, skipped=1)". */
#ifndef RUNNERS_UNITTEST_CLOSING_H
#define RUNNERS_UNITTEST_CLOSING_H

#include "runners/parser.h"

/* Sets the total and the duration if `text` is the first of the two lines. */
bool closing_read_total(struct patterns *patterns, struct span text, struct counts *counts);

/* Sets the rest if `text` is the second. */
bool closing_read_outcome(struct patterns *patterns, struct span text, struct counts *counts);

#endif
