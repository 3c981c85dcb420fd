/* The one-line chapters: the short summary and --durations. An id there runs into the text after it, so the lines are
 * kept, and matched with tests once everything has been read. */
#ifndef RUNNERS_PYTEST_LISTINGS_H
#define RUNNERS_PYTEST_LISTINGS_H

#include "runners/pytest/session.h"

/* Each returns whether the line was one of its own. */
bool listing_read_summary(struct session *session, const struct line *line);
bool listing_read_duration(struct session *session, const struct line *line);

/* Gives the items what the listings say of them. In a run that did not name its tests, this is what names them. */
void listings_apply(struct session *session);

/* Comes once every item is known, also one that only a traceback's title names. */
void listings_apply_durations(struct session *session);

#endif
