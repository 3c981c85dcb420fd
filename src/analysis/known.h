/* Which failures --known excuses. */
#ifndef ANALYSIS_KNOWN_H
#define ANALYSIS_KNOWN_H

#include "model/options.h"
#include "model/totals.h"

/* Whether the test is red and on the list. Nothing in an incomplete run is excused. */
bool known_excuses(const tg_options *options, const struct tg_run *run, const struct tg_test *test);

/* Whether the run failed, and for no reason but tests that are excused. */
bool known_excuses_run(const tg_options *options, const struct tg_run *run);

/* As totals_add_run and report_totals, with `excused` and `excused_runs` filled in. */
void known_add_to_totals(struct totals *totals, const tg_options *options, const struct tg_run *run);
struct totals known_totals(const tg_options *options, const struct tg_report *report);

/* What each entry has matched so far. Starts as {.options = options}. */
struct known_usage {
    const tg_options *options;
    unsigned char *matches;
    bool has_unnamed;
};

/* `totals` are those of this run alone. Warns if the list holds all its red tests and still cannot excuse it. */
void known_usage_add(struct known_usage *usage, const struct tg_run *run, const struct totals *totals);

/* Warns of each entry that now passes or matches nothing. */
void known_usage_warn(const struct known_usage *usage);

void known_usage_free(struct known_usage *usage);

#endif
