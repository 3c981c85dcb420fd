/* The closing line: "1 failed, 2 passed in 0.12s". */
#ifndef RUNNERS_PYTEST_CLOSING_H
#define RUNNERS_PYTEST_CLOSING_H

#include "runners/parser.h"

/* `text` is a whole line, with or without the rule around it. */
bool pytest_closing_read(struct patterns *patterns, struct span text, struct counts *counts);

/* Adds the numbers of "1 failed, 2 passed". */
void pytest_closing_add_list(struct counts *counts, struct span list);

#endif
