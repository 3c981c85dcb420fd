/* How often each cause occurs, and in which logs. Nothing of a report is kept. */
#ifndef ANALYSIS_CAUSE_COUNTS_H
#define ANALYSIS_CAUSE_COUNTS_H

#include "base/table.h"
#include "model/arena.h"

struct cause_source {
    const char *source;
    struct cause_source *next;
};

struct cause_count {
    const char *cause; /* NULL for failures without a reason */
    size_t tests;
    size_t runs; /* that failed so, for a reason that none of their tests gives */
    struct cause_source *sources;
    struct cause_source *last_source;
    size_t source_count;
    size_t order;      /* of its first occurrence */
    size_t latest_log; /* the number of the log that `in_that_log` counts in */
    size_t in_that_log;
};

/* A zeroed one is empty. */
struct cause_counts {
    struct cause_count *items;
    size_t count;
    size_t capacity;
    struct table by_cause; /* to an index, until the items are sorted */
    struct arena arena;
    const char *source; /* of the current log */
    size_t logs;
    const char *commonest; /* in the current log, the earliest of equals; or NULL */
    size_t commonest_count;
};

/* `source` must outlive the counts. */
void cause_counts_start_log(struct cause_counts *counts, const char *source);

/* Counts a test, or else a run, of the current log. `cause` may be NULL, and is copied. */
void cause_counts_add(struct cause_counts *counts, const char *cause, bool is_test);

/* Those in most logs first, then those of most tests. Nothing may be added afterwards. */
void cause_counts_sort(struct cause_counts *counts);

void cause_counts_free(struct cause_counts *counts);

#endif
