/* The short summary lists skips by place, "SKIPPED [2] a.py:14: why", and not by test. */
#ifndef RUNNERS_PYTEST_SKIPS_H
#define RUNNERS_PYTEST_SKIPS_H

#include "runners/pytest/session.h"

/* Completes the reasons that the result lines cut short or left out, wherever only one listed reason can be meant. */
void skips_complete(struct session *session);

#endif
