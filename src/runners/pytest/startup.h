/* What pytest prints when it cannot start: a usage error, a path or id that is not found, a conftest that fails. */
#ifndef RUNNERS_PYTEST_STARTUP_H
#define RUNNERS_PYTEST_STARTUP_H

#include "runners/parser.h"

extern const struct parser pytest_startup_parser;

/* Emits the failure of the open run, if the line is such an error and needs no further line. */
bool pytest_startup_read_error(struct event_sink *sink, struct span text);

#endif
