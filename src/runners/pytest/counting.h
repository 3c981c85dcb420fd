/* pytest's own counting rules. It counts reports, not tests: a teardown error or a subtest is one more. */
#ifndef RUNNERS_PYTEST_COUNTING_H
#define RUNNERS_PYTEST_COUNTING_H

#include "model/verify.h"
#include "runners/pytest/session.h"
#include "runners/pytest/stats.h"

/* Compares the session's items with the closing line. Returns how many tests it counts that were never named. */
size_t session_verify(const struct session *session, const struct stats *stats, struct verification *verification);

/* Whether the closing line could be the session's own, going by what was read so far. */
bool session_could_close(const struct session *session, const struct stats *stats);

#endif
