/* Deciding which entries are tests, with the help of "Ran N". */
#ifndef RUNNERS_UNITTEST_ROSTER_H
#define RUNNERS_UNITTEST_ROSTER_H

#include "runners/unittest/closing.h"
#include "runners/unittest/evidence.h"

/* Leaves only tests and fixtures among the entries. */
void roster_settle(struct evidence *evidence, const struct closing *closing);

/* Whether entries[index] was still running when the next began, and the verdict that it lacks stands after one of the
 * next `most`: those were lines that it printed. Returns how many they are, or 0. */
size_t roster_imitations_after(const struct evidence *evidence, size_t index, size_t most);

#endif
