/* The wording that history's tables and page share. Each function that takes a buffer replaces its contents and lends
 * them; the text may hold log text, and is not escaped. */
#ifndef WRITE_COMPARE_HISTORY_PHRASES_H
#define WRITE_COMPARE_HISTORY_PHRASES_H

#include "analysis/ranking.h"

/* What a column is called, before its number: "run" where none holds two runs, else "log", or "round" for the parts of
 * a single log, or "step" where some hold several logs. */
const char *history_column_noun(const struct tg_history *history);

/* Its commit, or else its file. */
const char *column_name(const struct column *column);

/* Its commit, cut short; else "build 42"; else the noun and its number. */
const char *phrase_step(struct buffer *scratch, const struct tg_history *history, size_t index, const char *noun);

/* "flaky", "broken", "fixed", "gone" or "slower"; NULL for a steady test. */
const char *trend_name(enum trend trend);

/* "flaky", "broken since run 5", "failed from run 2 to run 4", "fixed in c0ffee42", or "" for a steady test. */
const char *phrase_trend(struct buffer *scratch, const struct tg_history *history, const struct ranked_test *test,
                         const char *noun);

/* The column that this phrase names first, or NOT_FOUND. */
size_t trend_column(const struct ranked_test *test);

/* "died", "failed", "unknown" or "no test run"; NULL for a column that finished. */
const char *column_ending_name(enum column_ending ending);

/* "20 tests in 5 runs of 5 logs: 1 flaky, 2 failing" */
const char *history_tally(struct buffer *scratch, const struct ranking *ranking);

/* Why the figures may fall short, or NULL. */
const char *history_caveat(struct buffer *scratch, const struct ranking *ranking);

#endif
