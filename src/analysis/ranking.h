/* The tests of a history that the options select, with their figures, flakiest first. */
#ifndef ANALYSIS_RANKING_H
#define ANALYSIS_RANKING_H

#include "analysis/history.h"

struct standing {
    const struct track *track;
    double median; /* seconds; negative when no duration is known */
    double p95;
};

struct ranking {
    const struct tg_history *history;
    struct standing *standings; /* slowest first under --slowest */
    size_t count;
    size_t flaky;   /* these two count all tests, selected or not */
    size_t failing; /* at their last verdict */
};

/* Whether it passed on a retry, or flipped and flipped back. One flip alone is a break or a fix. */
bool track_is_flaky(const struct track *track);

/* Free `ranking` whatever the result. */
enum tg_error ranking_make(struct ranking *ranking, const struct tg_history *history, const tg_options *options);
void ranking_free(struct ranking *ranking);

#endif
