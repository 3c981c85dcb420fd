/* The results of the two reports of a diff: one for each test, and what the absence of a test proves. */
#ifndef ANALYSIS_RESULT_SET_H
#define ANALYSIS_RESULT_SET_H

#include "analysis/log_pairs.h"
#include "base/buffer.h"
#include "base/table.h"
#include "model/report.h"

struct result {
    const struct tg_run *run;
    const struct tg_test *test; /* one of the run's tests, or its failure */
    struct span key;            /* the test's names, then its group */
    struct span group;          /* what it is compared within: the env, then a size_t for the pair of logs */
    struct result *partner;     /* the same test in the other report, or NULL */
};

static inline struct span result_names(const struct result *result)
{
    return span_head(result->key, result->key.length - result->group.length);
}

/* Starts zeroed. */
struct result_set {
    struct result *items; /* from the end of the report to its start */
    size_t count;
    bool names_all; /* the report has runs, and none of them died, miscounted or left tests unnamed */
    struct log_paths paths;
    struct table by_key;    /* to an index into items */
    struct table ran;       /* with their group: the classes, modules and packages in which a test ran */
    struct table ended;     /* the groups in which a run came to its end */
    struct table unstarted; /* those in which a run failed before its first test */
    struct table with_dots; /* those with unnamed tests */
    struct table barred;    /* the classes, modules and packages that a fixture or an import kept from running */
    struct arena texts;
    struct buffer scratch;
};

/* Sets no partners. The results borrow from the reports. */
void result_set_fill(struct result_set *old_results, const struct tg_report *before, struct result_set *new_results,
                     const struct tg_report *after);

/* For a result of the other report that has no partner: whether this one would have shown the test had it been there.
 */
bool result_set_would_show(const struct result_set *results, const struct result *result);

/* Likewise: whether an import, a fixture or a run that never started kept the test from running here. */
bool result_set_blocks(const struct result_set *results, const struct result *result);

/* Likewise: whether it is the failure of a run that now came to its end, or of a fixture or import whose tests ran. */
bool result_set_shows_fixed(struct result_set *results, const struct result *result);

void result_set_free(struct result_set *results);

#endif
