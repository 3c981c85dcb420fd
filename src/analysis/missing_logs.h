/* The old logs that a diff's new input lacks, along with their tests: a shard whose job never uploaded its log. */
#ifndef ANALYSIS_MISSING_LOGS_H
#define ANALYSIS_MISSING_LOGS_H

#include "analysis/result_set.h"

/* `env` is NULL for a whole log. A log that holds several jobs, as from `gh run view`, may lack just one. */
typedef void missing_log_fn(void *user, const char *source, const char *env);

/* The results must have their partners. Reports each at most once. */
void missing_logs_find(const struct tg_report *before, const struct result_set *old_results,
                       const struct tg_report *after, const struct result_set *new_results, missing_log_fn *receiver,
                       void *user);

#endif
