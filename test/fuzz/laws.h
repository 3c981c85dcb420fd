/* What must hold for any input whatever. The fuzzer and the seeded property tests share these. */
#ifndef TEST_LAWS_H
#define TEST_LAWS_H

#include "base/span.h"
#include "testglean.h"

/* The report of `log` fed in pieces of `step` bytes, or NULL if it was refused. */
tg_report *laws_parse(struct span log, size_t step, const tg_options *options);

/* The report in one format. The caller frees it. */
char *laws_write(const tg_report *report, enum tg_format format, const tg_options *options);

/* The first law that `log` breaks, or NULL. `choice` picks the options and the size of the pieces. */
const char *laws_check(struct span log, unsigned choice);

#endif
