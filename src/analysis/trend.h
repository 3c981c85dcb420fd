/* What the results of one test, over the steps of a history, come to. */
#ifndef ANALYSIS_TREND_H
#define ANALYSIS_TREND_H

#include "analysis/ranking.h"

/* What the figures of every test need to know of the columns. */
struct step_facts {
    const struct tg_history *history;
    struct step *steps;        /* one for each column; NULL if memory ran out */
    struct on_commit *commits; /* scratch, one for each commit */
    size_t main_branch;
};

struct step_facts step_facts_of(const struct tg_history *history);
void step_facts_free(struct step_facts *facts);

/* All but the median and the percentile. */
struct ranked_test trend_of(const struct track *track, const struct step_facts *facts);

/* Sorts `nanoseconds`, of which there must be some, and returns their median in seconds. */
double sort_for_median(uint64_t *nanoseconds, size_t count);

/* Of sorted ones. By nearest rank, so it is always a duration that was seen. */
double percentile_95(const uint64_t *nanoseconds, size_t count);

#endif
