/* Finding each section's test. A title has no path, so tests of one name in two files share it; but sections come in
 * the order in which their tests were reported. */
#ifndef RUNNERS_PYTEST_MATCHING_H
#define RUNNERS_PYTEST_MATCHING_H

#include "runners/pytest/session.h"

/* Sets the item of every section that has one. Where nothing else names the failures, their titles add items. */
void sections_match(struct session *session);

/* `path` from the session's root, if it lies below it. */
struct span session_relative(const struct session *session, struct span path);

#endif
