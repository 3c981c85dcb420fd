/* The progress of a verbose session: ids, results, wrapped reasons and the output between them. */
#ifndef RUNNERS_PYTEST_VERBOSE_H
#define RUNNERS_PYTEST_VERBOSE_H

#include "runners/pytest/result_line.h"
#include "runners/pytest/state.h"

/* Emits the ids and results in a line. Returns the part that is neither, which has a NULL start if there is none. */
struct span pytest_verbose_read(struct pytest *parser, struct event_sink *sink, const struct line *line);

/* Emits a line that names its test. */
void pytest_verbose_emit(struct pytest *parser, struct event_sink *sink, struct result_line *result, unsigned traits);

/* Emits any wrapped reason that is still being read. */
void pytest_verbose_end(struct pytest *parser, struct event_sink *sink);

#endif
