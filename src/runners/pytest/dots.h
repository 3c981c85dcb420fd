/* What a session prints before its tests, and the progress of one that does not name them: "a.py ..F. [ 50%]". */
#ifndef RUNNERS_PYTEST_DOTS_H
#define RUNNERS_PYTEST_DOTS_H

#include "runners/pytest/session.h"

/* Whether the line is nothing but progress letters and a percentage, which is enough to open a run. */
bool dots_recognise(struct span text, size_t *percent);

/* All that xdist prints before the dots under -q. */
bool dots_is_workers_start(struct span text);

/* Whether the line was the runner's through and through. */
bool dots_read(struct session *session, struct span text);

/* Notes the root folder, the workers and the count of items. */
void preamble_read(struct session *session, struct span text);

#endif
