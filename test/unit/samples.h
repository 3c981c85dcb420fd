/* The logs in samples/. The tests run from the top of the tree. */
#ifndef TEST_SAMPLES_H
#define TEST_SAMPLES_H

#include "base/span.h"

/* Fails the test if there are none. */
void samples_each(void (*visit)(const char *path, struct span log));

/* Likewise for the logs in test/cases. */
void cases_each(void (*visit)(const char *path, struct span log));

#endif
