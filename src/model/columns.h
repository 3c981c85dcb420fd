/* The keys of JSON Lines that --columns may name, for each kind of row. */
#ifndef MODEL_COLUMNS_H
#define MODEL_COLUMNS_H

#include "base/span.h"

/* What --by names. */
enum row_kind { ROW_TEST, ROW_RUN, ROW_LOG, ROW_CAUSE, ROW_NAME, ROW_KIND_COUNT };

const char *row_kind_name(enum row_kind kind);

/* Each is a list with commas. */
const char *columns_default(enum row_kind kind);
const char *columns_available(enum row_kind kind);

bool columns_have(enum row_kind kind, struct span column);

#endif
