/* What changed between two reports. testglean-compare(7) defines the kinds of change. */
#ifndef ANALYSIS_DIFF_H
#define ANALYSIS_DIFF_H

#include "model/report.h"

/* In the order in which they are listed. Those before CHANGE_NEWLY_FAILING are about a whole run or log. */
enum change_kind {
    CHANGE_INCOMPLETE_RUN,
    CHANGE_UNNAMED_FAILURE,
    CHANGE_UNKNOWN_RUN,
    CHANGE_MISSING_LOG,
    CHANGE_NEWLY_FAILING,
    CHANGE_KNOWN_FAILURE,
    CHANGE_FIXED,
    CHANGE_STILL_FAILING,
    CHANGE_ADDED,
    CHANGE_VANISHED,
    CHANGE_NEWLY_SKIPPED,
    CHANGE_MUCH_SLOWER,
    CHANGE_NOT_SEEN,
    CHANGE_FIRST_SEEN,
};

enum { CHANGE_KIND_COUNT = CHANGE_FIRST_SEEN + 1 };

struct change {
    enum change_kind kind;
    const struct tg_test *before; /* a test or a run's failure; NULL where the report has no result */
    const struct tg_test *after;
    const struct tg_test *test; /* `after`, else `before`; NULL in a change about a run or log */
    const struct tg_run *run;   /* the one that holds `test`, or that the change is about; NULL for a log */
    const char *source;
    const char *env;
    size_t line;
    const char *message; /* why the test failed or was skipped, or what is wrong with the run; or NULL */
    bool is_freed;       /* it has no old result, because an import, a fixture or the runner's start failed */
    size_t order;
};

struct diff {
    const tg_options *options;
    struct change *changes; /* the selected ones, by kind; borrowed from the reports */
    size_t count;
    size_t listed[CHANGE_KIND_COUNT];
    size_t found[CHANGE_KIND_COUNT]; /* before the selection */
    size_t unchanged;
    size_t new_runs;
    enum tg_verdict verdict; /* failed for a regression; empty without a new run */
};

/* Free `diff` whatever the result. */
enum tg_error diff_make(struct diff *diff, const struct tg_report *before, const struct tg_report *after,
                        const tg_options *options);
void diff_free(struct diff *diff);

/* "newly_failing", for programs, and "newly failing", for people. */
const char *change_name(enum change_kind kind);
const char *change_title(enum change_kind kind);

#endif
