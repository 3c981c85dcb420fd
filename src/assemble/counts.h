/* Checking a run against its closing counts. How those count is each family's to say. */
#ifndef ASSEMBLE_COUNTS_H
#define ASSEMBLE_COUNTS_H

#include "assemble/open_run.h"

/* A lasting copy, or NULL. */
struct closing *closing_new(struct arena *arena, const struct counts *counts, size_t last_line);

static inline size_t counts_bad(const struct counts *counts)
{
    return counts->statuses[TG_FAILED] + counts->statuses[TG_ERRORED];
}

/* Sets the state of `result`, its note, and what it declared. */
void counts_conclude(struct open_run *run, struct tg_run *result);

/* Once `result` has its tests, says which files the unnamed ones are in, if the dots account for them exactly. */
void counts_group_unnamed(struct open_run *run, struct tg_run *result);

#endif
