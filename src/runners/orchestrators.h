/* Programs that run the tests once for each of several environments: tox, nox and pybuild. */
#ifndef RUNNERS_ORCHESTRATORS_H
#define RUNNERS_ORCHESTRATORS_H

#include "runners/parser.h"

/* Whether the line starts an environment, ends one, or says what went wrong in one. *event then says which. */
bool orchestrator_read(struct patterns *patterns, struct span text, struct event *event);

#endif
