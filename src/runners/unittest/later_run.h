/* Closing lines may be those of a later run: one that a test printed, or one that followed this run's death. */
#ifndef RUNNERS_UNITTEST_LATER_RUN_H
#define RUNNERS_UNITTEST_LATER_RUN_H

#include "runners/unittest/closing.h"
#include "runners/unittest/progress.h"

/* Returns how many entries come before that run, or 0 if the closing is this run's own. `split_at` is the last such
 * answer for this run, or 0. */
size_t find_later_run(const struct progress *progress, const struct closing *closing, size_t split_at);

/* Whether any block shows output that -b captured. */
bool evidence_has_captured(const struct evidence *evidence);

#endif
