/* Masking the values of our environment's secret variables. A CI system masks only its own console. */
#ifndef EXEC_SECRETS_H
#define EXEC_SECRETS_H

#include "testglean.h"

/* Replaces them with "***" in all the report's text. False when memory runs out, and then some may be left. */
bool secrets_mask(tg_report *report);

#endif
