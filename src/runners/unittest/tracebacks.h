/* Landing each block on its test. */
#ifndef RUNNERS_UNITTEST_TRACEBACKS_H
#define RUNNERS_UNITTEST_TRACEBACKS_H

#include "runners/gleaning.h"
#include "runners/unittest/evidence.h"

/* Gives the entries that blocks name their status, explanation and output, and gives all their --durations. A test
 * that only blocks name is added to `others`, which has room for one a block. Returns how many were added. */
size_t tracebacks_land(struct gleaning *gleaning, struct evidence *evidence, struct block **others);

#endif
