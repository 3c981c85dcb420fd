/* Retries across runs. */
#ifndef ANALYSIS_RETRIES_H
#define ANALYSIS_RETRIES_H

#include "model/report.h"

/* `runs` are those of one log, in order. Each failure that a retry passes leaves its run, and becomes an earlier
 * attempt of the test that passed. From then on it is a flaky test like any other. A second call changes nothing. */
void retries_join(struct tg_run *const *runs, size_t count, struct arena *arena);

#endif
