/* The closing line: "1 failed, 2 passed in 0.12s". */
#ifndef RUNNERS_PYTEST_CLOSING_H
#define RUNNERS_PYTEST_CLOSING_H

#include "runners/parser.h"

/* `text` is a whole line, with or without the rule around it. */
bool pytest_closing_read(struct patterns *patterns, struct span text, struct counts *counts);

/* Adds one of its numbers. */
void pytest_closing_add(struct counts *counts, struct span word, size_t count);

#endif
