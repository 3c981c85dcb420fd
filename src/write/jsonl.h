/* JSON Lines, the lossless and stored format. testglean(5) lists its keys. */
#ifndef WRITE_JSONL_H
#define WRITE_JSONL_H

#include "analysis/triage.h"
#include "write/writer.h"

/* Raised only for a change that an older reader would misread; new keys need no new number. */
enum { JSONL_FORMAT = 1 };

void jsonl_write(struct writer *writer, const struct tg_report *report);
void jsonl_write_triage(struct writer *writer, const struct tg_triage *triage);

#endif
