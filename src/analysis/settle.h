/* What can be worked out only once all the runs of a log are there. */
#ifndef ANALYSIS_SETTLE_H
#define ANALYSIS_SETTLE_H

#include "model/reading.h"

/* Joins retries to the failures that they pass, notes the ids that look like patterns, and counts the placeholders
 * towards the limit on tests. Every report goes through this before it is handed over. */
void report_settle(struct reading *reading);

#endif
