/* The lines of a verbose run: "test_a (m.T) ... ok", with docstrings, subtests and output in between. */
#ifndef RUNNERS_UNITTEST_VERBOSE_H
#define RUNNERS_UNITTEST_VERBOSE_H

#include "runners/unittest/state.h"

void unittest_verbose_read(struct unittest *parser, struct event_sink *sink, const struct line *line);

#endif
