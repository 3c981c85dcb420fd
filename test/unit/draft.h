/* A report built by hand, and what a format makes of it. Use as a local: `struct draft draft = draft_new();`. */
#ifndef TEST_DRAFT_H
#define TEST_DRAFT_H

#include "model/options.h"
#include "model/report.h"
#include "unit.h"

struct draft {
    tg_report *report;
    tg_options *options;
    struct tg_run *run; /* the latest */
    char *written;
    size_t length; /* of `written` */
};

/* Starts with one verified pytest run of "ci.log". */
struct draft draft_new(void);

struct tg_run *draft_run(struct draft *draft, const struct runner *runner, enum tg_state state);

/* Adds a test to the latest run, at log line 10, 11 and so on. */
struct tg_test *draft_test(struct draft *draft, enum tg_status status, const char *id);
struct tg_test *draft_failure(struct draft *draft, const char *id, const char *exception, const char *message);

/* A pass after one failed attempt, "TimeoutError: too slow". */
struct tg_test *draft_flaky(struct draft *draft, const char *id);

/* Text that lives as long as the draft. */
const char *draft_numbered(struct draft *draft, const char *prefix, size_t number);
const char *draft_repeated(struct draft *draft, const char *piece, size_t times);

/* Lent until the next call. */
const char *draft_write(struct draft *draft, enum tg_format format);

/* How often `needle` occurs in what was last written. */
size_t draft_count(const struct draft *draft, const char *needle);

void draft_free(struct draft *draft);

#endif
