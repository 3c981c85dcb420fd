/* Results gathered over many logs, as a grid: a track for each test, and a column for each step. Nothing of a log is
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

/* Of the endings of its runs and logs, a column has the last in this order. */
enum column_ending {
    COLUMN_EMPTY, /* it has no run */
    COLUMN_FINISHED,
    COLUMN_UNKNOWN, /* a run or log in it is in doubt */
    COLUMN_FAILED,  /* a run in it failed for a reason that is no test's */
    COLUMN_DIED,    /* a run in it is incomplete */
};

/* One step: the logs that share a "build" property, or else one log. In a history of a single log, a stretch of it in
 * which no run repeats a test of another. */
struct column {
    struct property *properties; /* of its first log */
    const char *commit;          /* these three are among them, or NULL */
    const char *build;
    const char *branch;
    const char *stored_in; /* the report that its first log was read from, or NULL */
    const char *file;      /* that report, or else that log: whichever tells it from its neighbours */
    const char *member;    /* the path of that report or log, if it is in an archive; else NULL */
    const char *note;      /* why it died, failed or is in doubt; NULL for the other endings */
    const char *source;    /* the log, the number and the line of the run that the note is about, else of the first */
    size_t run;
    size_t line;
    size_t input; /* which report brought its first log; all those of one archive have the same number */
    size_t logs;
    size_t runs;
    size_t failures; /* its red cells */
    double started;  /* seconds since 1970; negative when unknown */
    enum column_ending ending;
    bool has_unnamed;  /* so a test that it does not name may have passed */
    bool is_cut_short; /* a run stopped at its failures, so a test that it does not name may not have run */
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
    size_t input;            /* of the latest report, as a column has it */
    const char *archive;     /* that it came from, or NULL */
    const char *source;      /* of the latest log */
    size_t last_run;         /* the number of the latest run within it; SIZE_MAX if it has none */
    size_t column;           /* that it belongs to */
    bool is_unordered;       /* some track's cells are not in the order of their columns */
    struct table by_key;     /* to an index into tracks */
    struct table by_message; /* to an index into messages */
    struct table by_build;   /* to an index into columns */
    struct arena texts;
    struct buffer scratch;
};

/* Called before the history is read. Puts the columns and the cells in order, and gives each column its `file` and
 * `failures`. More reports may be added afterwards. */
void history_settle(struct tg_history *history);

#endif
