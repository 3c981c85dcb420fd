/* The lines of a verbose run: "test_a (m.T) ... ok", with docstrings, subtests and output in between. */
#ifndef RUNNERS_UNITTEST_VERBOSE_H
#define RUNNERS_UNITTEST_VERBOSE_H

#include "runners/unittest/progress.h"

enum progress_event verbose_read(struct progress *progress, const struct line *line);

#endif
