/* Which tests --known lists. */
#ifndef ANALYSIS_KNOWN_H
#define ANALYSIS_KNOWN_H

#include "model/options.h"
#include "model/totals.h"

/* Whether the test is red and on the list. Nothing in an incomplete run is excused. */
bool known_excuses(const tg_options *options, const struct tg_run *run, const struct tg_test *test);

/* Sets the starred_ids of `runs`, which are those of one log. */
void known_note_starred_ids(struct tg_run *const *runs, size_t count, struct arena *arena);

/* What each entry has matched so far. Starts as {.options = options}. */
struct known_usage {
    const tg_options *options;
    unsigned char *matches;
    bool has_unnamed;
};

void known_usage_add(struct known_usage *usage, const struct tg_run *run);

/* Warns of each entry that now passes or matches nothing. */
void known_usage_warn(const struct known_usage *usage);

void known_usage_free(struct known_usage *usage);

#endif
