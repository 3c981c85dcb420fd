/* From a session to a run. */
#ifndef RUNNERS_PYTEST_SETTLE_H
#define RUNNERS_PYTEST_SETTLE_H

#include "runners/pytest/session.h"
#include "runners/pytest/stats.h"

/* How the progress lines ended. */
struct last_words {
    struct span text; /* since the last id, or the last line of dots */
    size_t item;      /* the last that was named, or NOT_FOUND */
    bool is_unsure;   /* its verdict may be the start of a line of output */
};

/* Uses the session up. `stats` has no line if there was no closing line. NULL if it all amounts to no run. */
struct tg_run *pytest_settle(struct session *session, const struct stats *stats, const struct last_words *last_words);

#endif
