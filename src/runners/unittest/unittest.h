/* unittest's TextTestRunner and its family: xmlrunner, Django, regrtest, nose, nose2, absltest, PyTorch. */
#ifndef RUNNERS_UNITTEST_H
#define RUNNERS_UNITTEST_H

#include "runners/runner.h"

extern const struct runner_reader unittest_runner;

#endif
