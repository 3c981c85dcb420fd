/* A history as a table for people. */
#ifndef WRITE_COMPARE_HISTORY_TEXT_H
#define WRITE_COMPARE_HISTORY_TEXT_H

#include "analysis/ranking.h"
#include "write/writer.h"

void history_write_summary(struct writer *writer, const struct ranking *ranking);
void history_write_markdown(struct writer *writer, const struct ranking *ranking);

#endif
