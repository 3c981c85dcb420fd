/* The tests of a history that the options select, with their figures, flakiest first.
 * testglean-compare(7) defines the figures and the trends. */
#ifndef ANALYSIS_RANKING_H
#define ANALYSIS_RANKING_H

#include "analysis/history.h"

/* Gone: it failed, and a later step finished with neither its failure nor its pass. */
enum trend { TREND_STEADY, TREND_FLAKY, TREND_BROKEN, TREND_FIXED, TREND_GONE, TREND_SLOWER };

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
    struct slowdown {
        size_t since;  /* a column */
        double before; /* medians, in seconds */
        double after;
    } slowdown; /* if is_slower */
    enum tg_status last_status;
    enum trend trend;       /* the first that applies of flaky, broken, gone, slower and fixed */
    bool failing;           /* that streak is of failures, and they are not gone */
    bool outdated;          /* that streak is of failures, and they are gone */
    bool differs_on_commit; /* it both passed and failed on one commit */
    bool is_slower;
};

struct ranking {
    const struct tg_history *history;
    struct ranked_test *tests; /* slowest first under --slowest */
    size_t count;
    size_t flaky; /* these three count all tests, selected or not */
    size_t failing;
    size_t slower;
};

/* The history must be settled. Free `ranking` whatever the result. */
enum tg_error ranking_make(struct ranking *ranking, const struct tg_history *history, const tg_options *options);
void ranking_free(struct ranking *ranking);

#endif
