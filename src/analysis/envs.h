/* One failing test across the envs of its log. */
#ifndef ANALYSIS_ENVS_H
#define ANALYSIS_ENVS_H

#include "analysis/causes.h"

/* Keeps a test once in each cause, however many envs of its log it failed in that way, and sets `envs` in each member
 * whose run has an env. The counts then count what is kept. `causes` are failures of `report`. */
void causes_fold_envs(struct causes *causes, const struct tg_report *report);

#endif
