/* One side of a diff: the last result of each test, and what the absence of a test proves. */
#ifndef ANALYSIS_SIDE_H
#define ANALYSIS_SIDE_H

#include "base/buffer.h"
#include "base/table.h"
#include "model/report.h"

struct result {
    const struct tg_run *run;
    const struct tg_test *test;
    struct span key;
    struct result *partner; /* the same test on the other side, or NULL */
};

/* Starts zeroed. */
struct side {
    struct result *results; /* in order of first appearance */
    size_t count;
    bool names_all;      /* it has runs, and none of them died, miscounted or left tests unnamed */
    struct table by_key; /* to an index into results */
    struct table ran;    /* the classes, modules and packages in which a test ran */
    struct table barred; /* those that a fixture or an import kept from running */
    struct arena texts;
    struct buffer scratch;
};

/* Borrows from `report`. */
void side_fill(struct side *side, const struct tg_report *report);

/* Sets the partners. */
void side_pair(struct side *before, struct side *after);

/* For a result of the other side that has no partner: whether this side would have shown the test had it been there. */
bool side_would_show(const struct side *side, const struct result *result);

/* Likewise: whether it is the failure of a fixture or import whose tests ran on this side. */
bool side_got_past(struct side *side, const struct result *result);

void side_free(struct side *side);

#endif
