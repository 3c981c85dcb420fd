/* pytest and its plugins. */
#ifndef RUNNERS_PYTEST_H
#define RUNNERS_PYTEST_H

#include "runners/parser.h"

extern const struct parser pytest_parser;

#endif
