/* A history for programs. */
#ifndef WRITE_COMPARE_HISTORY_ROWS_H
#define WRITE_COMPARE_HISTORY_ROWS_H

#include "analysis/ranking.h"
#include "write/writer.h"

void history_write_csv(struct writer *writer, const struct ranking *ranking);
void history_write_jsonl(struct writer *writer, const struct ranking *ranking);
void history_write_ids(struct writer *writer, const struct ranking *ranking);

#endif
