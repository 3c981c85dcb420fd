/* Our own JSON Lines as an input. Every format number up to JSONL_FORMAT must open for ever. */
#ifndef READ_JSONL_READ_H
#define READ_JSONL_READ_H

#include "model/reading.h"

extern const struct source_reader jsonl_reader;

#endif
