/* What the parts of pytest's parser share. */
#ifndef RUNNERS_PYTEST_STATE_H
#define RUNNERS_PYTEST_STATE_H

#include "runners/parser.h"

enum { MOST_PLUGINS = 16 };

/* The parts of the report, each under a rule such as "==== FAILURES ====", in the order in which they are printed. */
enum part {
    PART_NONE, /* the report has not begun */
    PART_RERUNS,
    PART_ERRORS,
    PART_FAILURES,
    PART_PASSES, /* also XPASSES and XFAILURES */
    PART_DURATIONS,
    PART_SUMMARY,
    PART_OTHER,
};

struct pytest {
    enum { PROGRESS_NOT_BEGUN, PROGRESS_DOTS, PROGRESS_VERBOSE } progress;
    enum part part;
    enum { SECTION_NONE, SECTION_TRACEBACK, SECTION_CAPTURED } section;
    bool is_untitled; /* the open section, as under --tb=line */
    size_t width;     /* of the report's rules; 0 until one is seen */
    bool has_collected;
    bool has_markers;
    size_t percent; /* of the latest marker, or NOT_FOUND */

    enum { DOTS_WITHOUT_FILE, DOTS_AFTER_MARKER, DOTS_MID_LINE, DOTS_CRASHED } dots;
    bool summary_has_message; /* which can run over several lines */

    enum { REASON_DONE, REASON_MAY_COME, REASON_GOES_ON } reason_phase;
    struct buffer reason;

    struct buffer stop_reason; /* the title of a "!!!!" rule, if that was the latest line */
    size_t stop_line;

    unsigned plugins[MOST_PLUGINS]; /* a word of state for each */
};

#endif
