/* How far a run's list of tests can be trusted to be all of them. */
#ifndef ANALYSIS_COMPLETENESS_H
#define ANALYSIS_COMPLETENESS_H

#include "model/report.h"

/* The failures and errors of the closing line, with unittest's unexpected successes. */
size_t run_declared_failures(const struct tg_run *run);

/* Whether the closing line proves that there were more tests than the run holds, named or unnamed. This is so, even
 * for a verified run, in a report that was written with a selection or has lost lines since. */
bool run_lacks_tests(const struct tg_run *run);

/* Whether a test that the run does not name was certainly not part of it. */
bool run_names_all(const struct tg_run *run);

#endif
