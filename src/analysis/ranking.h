/* The tests of a history that the options select, with their figures, flakiest first.
 * The page works the same figures out again for a range of columns, in write/compare/grid_figures.js. */
#ifndef ANALYSIS_RANKING_H
#define ANALYSIS_RANKING_H

#include "analysis/history.h"

enum trend { TREND_STEADY, TREND_FLAKY, TREND_BROKEN, TREND_FIXED };

struct ranked_test {
    const struct track *track;
    size_t runs;
    size_t failures;
    size_t flips;
    size_t retries;
    size_t flaky_passes;
    /* The first and last column of its closing streak of failures, or of passes. Skips are passed over. */
    size_t since;
    size_t until;
    double median; /* seconds; negative when no duration is known */
    double p95;
    enum tg_status last_status;
    enum trend trend;
    bool failing;  /* that streak is of failures */
    bool outdated; /* a later column finished without passing or failing it */
};

struct ranking {
    const struct tg_history *history;
    struct ranked_test *tests; /* slowest first under --slowest */
    size_t count;
    size_t flaky; /* these two count all tests, selected or not */
    size_t failing;
};

/* Free `ranking` whatever the result. */
enum tg_error ranking_make(struct ranking *ranking, const struct tg_history *history, const tg_options *options);
void ranking_free(struct ranking *ranking);

#endif
