/* The progress of a run that does not name its tests: "..F.s". */
#ifndef RUNNERS_UNITTEST_DOTS_H
#define RUNNERS_UNITTEST_DOTS_H

#include "runners/parser.h"

/* Whether the line is nothing but dots, and perhaps the shell's word for a kill. */
bool unittest_dots_read(struct event_sink *sink, const struct line *line);

/* Adds the dots that a line starts with, before a test's output or a dump. False if there are none to believe in. */
bool unittest_dots_count_leading(struct span text, struct counts *counts);

#endif
