/* The wording that history's tables and page share. Each function that takes a buffer replaces its contents and lends
 * them; the text may hold log text, and is not escaped. */
#ifndef WRITE_COMPARE_HISTORY_PHRASES_H
#define WRITE_COMPARE_HISTORY_PHRASES_H

#include "analysis/ranking.h"

/* What a column is called, before its number: "run" where none holds two runs, else "log", or "round" for the parts of
 * a single log. */
const char *history_column_noun(const struct tg_history *history);

/* "flaky", "broken" or "fixed"; NULL for a test that never failed. */
const char *trend_name(enum trend trend);

/* "flaky", "broken since run 5", "failed in runs 2 to 4", "fixed in run 3", or "" for a test that never failed. */
const char *phrase_trend(struct buffer *scratch, const struct ranked_test *test, const char *noun);

/* Whether that phrase names the column `since`. */
bool trend_names_column(const struct ranked_test *test);

/* "died", "failed" or "no test run"; NULL for a column that finished. */
const char *column_ending_name(enum column_ending ending);

/* "20 tests in 5 runs of 5 logs: 1 flaky, 2 failing" */
const char *history_tally(struct buffer *scratch, const struct ranking *ranking);

/* Why the figures may fall short, or NULL. */
const char *history_caveat(struct buffer *scratch, const struct ranking *ranking);

#endif
