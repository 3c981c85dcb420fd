/* What --rerun runs again. */
#ifndef EXEC_RERUN_H
#define EXEC_RERUN_H

#include "exec/recorded_run.h"

/* Whether the run died, or has a failing test that is not known. */
bool rerun_is_needed(const struct recorded_run *recorded, const tg_options *options);

/* Adds the ids, each ended by NUL, of the tests that `latest` and the runs that it repeats have settled. A rerun leaves
 * out only these, so it also runs the tests that were never reached. */
void rerun_add_settled(struct buffer *out, const struct recorded_run *latest, const tg_options *options);

#endif
