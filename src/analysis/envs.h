/* Results across envs. */
#ifndef ANALYSIS_ENVS_H
#define ANALYSIS_ENVS_H

#include "analysis/causes.h"
#include "analysis/verdict.h"

/* Keeps a test once in each cause, however many envs of its log it failed in that way, and sets `envs` in each member
 * whose run has an env. The counts then count what is kept. `causes` are failures of `report`. */
void causes_fold_envs(struct causes *causes, const struct tg_report *report);

struct env_totals {
    const char *env;
    struct verdict verdict;
};

/* Each env of the report, in order. The caller frees the array, which may be NULL. */
struct env_totals *envs_totals(const struct tg_report *report, const tg_options *options, size_t *count);

#endif
