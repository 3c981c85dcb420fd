/* JUnit XML as an input: pytest's, xmlrunner's and our own. Each testsuite is a run. */
#ifndef READ_JUNIT_READ_H
#define READ_JUNIT_READ_H

#include "model/reading.h"

extern const struct source_reader junit_reader;

#endif
