/* A log put through the whole parser, and told in a few words. */
#ifndef TEST_GLEAN_H
#define TEST_GLEAN_H

#include "model/report.h"
#include "unit.h"

#define RULE_1 "======================================================================\n"
#define RULE_2 "----------------------------------------------------------------------\n"

/* The report lasts until the next call. `option` is set first if `value` is not NULL. */
const tg_report *glean_with(const char *log, enum tg_option option, const char *value);

/* "verified a.B.c=passed a.B.d=failed*2; incomplete+3": each run's state and unnamed count, each test's retries. */
const char *glean(const char *log);

/* Of the latest report. */
const char *gleaned_words(void);
const struct tg_run *gleaned_run(size_t run);
const struct tg_test *gleaned_test(size_t run, size_t test);

#endif
