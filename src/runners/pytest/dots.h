/* What a session prints before its tests, and the progress of one that does not name them: "a.py ..F. [ 50%]". */
#ifndef RUNNERS_PYTEST_DOTS_H
#define RUNNERS_PYTEST_DOTS_H

#include "runners/pytest/state.h"

/* The percentage, if the line is nothing but progress letters and that, which is enough to start a session. Else
 * NOT_FOUND. */
size_t pytest_dots_percent(struct span text);

bool pytest_dots_are_letters(struct span text);

/* Emits the line as dots or as output. */
void pytest_dots_read(struct pytest *parser, struct event_sink *sink, struct span text);

/* Whether the line gives the root folder or the count of items. */
bool pytest_preamble_read(struct pytest *parser, struct event_sink *sink, struct span text);

#endif
