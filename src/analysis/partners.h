/* Finding, for each result of a diff, the same test in the other report. */
#ifndef ANALYSIS_PARTNERS_H
#define ANALYSIS_PARTNERS_H

#include "analysis/result_set.h"

void partners_find(struct result_set *before, struct result_set *after);

#endif
