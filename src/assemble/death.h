/* A run that printed no closing counts, or that was dying when it did. */
#ifndef ASSEMBLE_DEATH_H
#define ASSEMBLE_DEATH_H

#include "assemble/open_run.h"

/* Makes errors of the tests that were running, and sets the state and note of `result`. */
void death_conclude(struct open_run *run, struct tg_run *result);

/* For the last run of the log, if it died before the stream ended, as under tox: adds how the caller says that its
 * command ended. A dump that a timeout asked for would otherwise read as a crash. */
void death_add_ending(struct assembly *assembly, struct tg_run *run);

#endif
