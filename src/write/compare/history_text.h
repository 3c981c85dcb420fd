/* A history as a table for people. */
#ifndef WRITE_COMPARE_HISTORY_TEXT_H
#define WRITE_COMPARE_HISTORY_TEXT_H

#include "analysis/ranking.h"
#include "write/writer.h"

void history_write_summary(struct writer *writer, const struct ranking *ranking);
void history_write_markdown(struct writer *writer, const struct ranking *ranking);

/* These two replace the contents of `out`, and lend them. "20 tests in 5 runs of 5 logs: 1 flaky, 2 failing" */
const char *history_tally(struct buffer *out, const struct ranking *ranking);

/* Why the figures may fall short, or NULL. */
const char *history_caveat(struct buffer *out, const struct ranking *ranking);

#endif
