/* A history for programs. */
#ifndef FORMATS_COMPARE_HISTORY_ROWS_H
#define FORMATS_COMPARE_HISTORY_ROWS_H

#include "analysis/ranking.h"
#include "formats/writer.h"

void history_write_csv(struct writer *writer, const struct ranking *ranking);
void history_write_jsonl(struct writer *writer, const struct ranking *ranking);

#endif
