/* The table of formats for diff and history, and the public functions that write through it. */
#ifndef WRITE_COMPARE_COMPARE_H
#define WRITE_COMPARE_COMPARE_H

#include "testglean.h"

/* False for any use but TG_USE_DIFF and TG_USE_HISTORY. */
bool compare_supports(enum tg_format format, enum tg_use use);

#endif
