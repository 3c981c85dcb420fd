/* Whether a run within a run is the output of one of its tests, or a later run after its death. */
#ifndef ASSEMBLE_NESTING_H
#define ASSEMBLE_NESTING_H

#include "assemble/level.h"

/* While the level is suspended: whether a line of that kind is its own run's after all. */
bool nesting_is_outer_line(const struct level *level, enum event_kind kind, const struct line *line);

/* Whose closing counts they are. False if they are an inner run's, and so text to the active one. */
bool nesting_take_counts(struct level *level, const struct counts *counts, size_t line);

/* Ends the active run, and reports it with those of the held runs that are not its output. */
void nesting_end_run(struct level *level, const struct stream_end *end);

#endif
