/* pytest 4 to 9, with xdist, rerunfailures, subtests and timeout. */
#ifndef RUNNERS_PYTEST_H
#define RUNNERS_PYTEST_H

#include "runners/runner.h"

extern const struct runner_reader pytest_runner;

#endif
