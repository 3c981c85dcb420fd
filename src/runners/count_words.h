/* The words in which the runners of the plain family give their closing counts. */
#ifndef RUNNERS_COUNT_WORDS_H
#define RUNNERS_COUNT_WORDS_H

#include "runners/event.h"

/* Counts that begin at `line`, with nothing in them yet. */
struct counts counts_new(size_t line);

/* Adds each item of a list such as "6 passed, 1 failed and 2 skipped", "skips=1, errors=2" or "Passed: 6". An unknown
 * word is passed over. Nothing of `list` is kept. */
void counts_read_list(struct counts *counts, struct span list);

/* For a runner that gives a total and no count of passes: the tests that no other status accounts for have passed. */
void counts_pass_the_rest(struct counts *counts);

#endif
