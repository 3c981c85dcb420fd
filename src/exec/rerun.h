/* What --rerun runs again. */
#ifndef EXEC_RERUN_H
#define EXEC_RERUN_H

#include "exec/recorded_run.h"

/* Whether the run died, or has a failing test that is not known. */
bool rerun_is_needed(const struct recorded_run *recorded, const tg_options *options);

/* Whether a coverage threshold is still to be checked after `latest` and the runs that it repeats, if there are any. It
 * is if they all stopped early, but not if one died, since its data is lost. */
bool rerun_checks_coverage(const struct recorded_run *latest);

/* Adds the ids for the answer that notes.h describes. A rerun leaves out only the tests that those runs have settled,
 * so it also runs the tests that were never reached. A test that died goes last, since it may well die again. */
void rerun_add_ids(struct buffer *out, const struct recorded_run *latest, const tg_options *options);

#endif
