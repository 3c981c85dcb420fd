/* The results of one test in a history, packed: most take four bytes, and eight more with a duration. */
#ifndef ANALYSIS_HISTORY_TRACK_H
#define ANALYSIS_HISTORY_TRACK_H

#include "model/report.h"

enum { COLUMN_BITS = 25 };

#define NO_MESSAGE UINT32_MAX

/* What a test did in one column. */
struct cell {
    unsigned column : COLUMN_BITS;
    unsigned status : 3; /* an enum tg_status */
    bool red : 1;
    bool flaky : 1; /* it passed after an attempt that failed */
    bool timed : 1;
    bool detailed : 1;
};

/* Kept for a cell that is red or was retried. All but `retries` tell of its last attempt that failed, if any did. */
struct cell_detail {
    uint32_t message; /* an index into the history's messages, or NO_MESSAGE */
    uint32_t retries;
    const char *source; /* its log */
    size_t run;         /* its number within the log */
    size_t line;
};

/* A cell with all that belongs to it. */
struct track_entry {
    struct cell cell;
    struct cell_detail detail; /* zeroed unless cell.detailed */
    uint64_t nanoseconds;      /* 0 unless cell.timed */
};

struct track {
    const char *id; /* the three names are those it first came under */
    const char *classname;
    const char *name;
    const char *env;
    char *latest_message; /* of its latest failure, if the history's messages had no room for it; else NULL */
    const struct runner *runner;
    bool is_scope;      /* a fixture or an import, which has a result only when it fails */
    struct cell *cells; /* oldest first */
    size_t cell_count;
    size_t cell_capacity;
    struct cell_detail *details; /* one for each detailed cell */
    size_t detail_count;
    size_t detail_capacity;
    uint64_t *nanoseconds; /* one for each timed cell */
    size_t timed;
    size_t timed_capacity;
};

/* False when memory runs out, and nothing is added. */
bool track_push(struct track *track, struct track_entry entry);

/* Removes the last entry, which must exist. */
struct track_entry track_pop(struct track *track);

/* Results of one step count as their worst, except that a pass says more than a skip. */
bool cell_is_worse(struct cell cell, struct cell than);

/* Moves each entry to the column that `places` gives for its own, sorts them, and keeps the worst of each column. */
void track_reorder(struct track *track, const size_t *places);

/* Starts as {.track = track}. */
struct track_reader {
    const struct track *track;
    size_t cells;
    size_t details;
    size_t timed;
};

/* Gives the entries oldest first. False after the last. */
bool track_read(struct track_reader *reader, struct track_entry *entry);

void track_free(struct track *track);

#endif
