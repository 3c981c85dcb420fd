/* The parts of the report that give one line to a test: the short summary and --durations. */
#ifndef RUNNERS_PYTEST_SUMMARY_H
#define RUNNERS_PYTEST_SUMMARY_H

#include "runners/pytest/state.h"

/* Each returns whether the line was one of its own. */
bool pytest_summary_read(struct pytest *parser, struct event_sink *sink, const struct line *line);
bool pytest_durations_read(struct event_sink *sink, struct span text);

/* Sets the exception and the message of a summary line from its `output`. */
void pytest_summary_split_message(struct event *event);

#endif
