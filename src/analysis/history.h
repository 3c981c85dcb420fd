/* Results gathered over many logs, as a grid: a track for each test, and a column for each log. Nothing of a log is
 * kept but its name, a few bytes for each result, and one copy of each distinct failure message. */
#ifndef ANALYSIS_HISTORY_H
#define ANALYSIS_HISTORY_H

#include "analysis/history_track.h"
#include "base/buffer.h"
#include "base/table.h"

enum {
    LONGEST_MESSAGE = 500,           /* bytes; the rest is cut */
    MESSAGE_BUDGET = 4 * 1024 * 1024 /* bytes of distinct messages; past it, a test keeps only its latest */
};

enum column_ending {
    COLUMN_FINISHED,
    COLUMN_DIED,   /* a run in it is incomplete */
    COLUMN_FAILED, /* a run in it failed for a reason that is no test's */
    COLUMN_EMPTY,  /* the log has no run */
};

/* One log. In a history of a single log, a stretch of it in which no run repeats a test of another. */
struct column {
    const char *source;
    const char *note; /* why it died or failed; NULL for the other endings */
    size_t run;       /* the number and the line of the run that the note is about, else of the first */
    size_t line;
    size_t runs;
    size_t failures; /* its red cells */
    double started;  /* seconds since 1970; negative when unknown */
    enum column_ending ending;
    bool has_unnamed; /* so a test that it does not name may have passed */
};

struct tg_history {
    struct track *tracks;
    size_t track_count;
    size_t track_capacity;
    struct column *columns;
    size_t column_count;
    size_t column_capacity;
    const char **messages;
    size_t message_count;
    size_t message_capacity;
    size_t message_bytes;
    size_t logs;
    size_t runs;
    size_t partial_runs;     /* those that do not name all their tests */
    size_t last_run;         /* the number of the latest run within its source */
    struct table by_key;     /* to an index into tracks */
    struct table by_message; /* to an index into messages */
    struct arena texts;
    struct buffer scratch;
};

#endif
