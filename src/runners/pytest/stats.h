/* The closing line: "1 failed, 2 passed in 0.12s". */
#ifndef RUNNERS_PYTEST_STATS_H
#define RUNNERS_PYTEST_STATS_H

#include "runners/gleaning.h"

struct stats {
    size_t line; /* 0 before there is one */
    double duration;
    size_t counts[STATUS_COUNT]; /* of reports: a test can give several, and so can its subtests */
    size_t reruns;
    struct declared_count *declared;
    size_t declared_count;
};

/* `text` is without the rule around it. */
bool stats_read(struct gleaning *gleaning, struct span text, size_t line, struct stats *stats);

#endif
