/* Results gathered over many reports. Nothing of a log is kept but its name, and a few bytes for each result. */
#ifndef ANALYSIS_HISTORY_H
#define ANALYSIS_HISTORY_H

#include "base/buffer.h"
#include "base/table.h"
#include "model/report.h"

/* What a cell of the grid shows. Where results share a cell, the later of these wins. */
enum mark { MARK_SKIPPED, MARK_PASSED, MARK_FLAKY, MARK_FAILED };

enum { COLUMN_BITS = 30 };

struct sample {
    unsigned column : COLUMN_BITS;
    unsigned mark : 2; /* an enum mark */
};

/* A stretch of one log in which no run repeats a test of another: usually the whole log. */
struct column {
    const char *source;
    size_t first_run; /* its number within the source */
    double started;   /* seconds since 1970; negative when unknown */
    bool incomplete;  /* a run in it died */
};

/* One distinct test. */
struct track {
    const char *id; /* the three names are those it first came under */
    const char *classname;
    const char *name;
    struct sample *samples; /* oldest first */
    size_t runs;
    size_t sample_capacity;
    uint64_t *nanoseconds; /* the known durations of the runs that were not skipped */
    size_t timed;
    size_t timed_capacity;
    size_t failures;
    size_t flips;
    size_t retries;
    size_t flaky_passes;
    enum tg_status last_status;
    enum mark last_verdict; /* passed or failed; skipped until there has been one */
};

struct tg_history {
    struct track *tracks;
    size_t track_count;
    size_t track_capacity;
    struct column *columns;
    size_t column_count;
    size_t column_capacity;
    size_t logs;
    size_t runs;
    size_t partial_runs; /* those that do not name all their tests */
    size_t last_run;     /* the number of the latest run within its source */
    struct table by_key; /* to an index into tracks */
    struct arena texts;
    struct buffer key;
};

#endif
