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

/* What one plugin remembers from line to line. It is 0 when a session starts. */
struct plugin_state {
    unsigned value;
};

struct pytest {
    enum { PROGRESS_NOT_BEGUN, PROGRESS_DOTS, PROGRESS_VERBOSE } progress;
    enum part part;
    enum { SECTION_NONE, SECTION_TRACEBACK, SECTION_CAPTURED } section;
    bool is_untitled; /* the open section, as under --tb=line */
    bool is_inline;   /* it stands among the progress lines, which go on after it */
    bool has_sections;
    size_t width;                 /* of the report's rules; 0 until one is seen */
    size_t header_width;          /* of the header's rule, or 0 */
    enum tg_status failure_shown; /* by the latest progress line; TG_PASSED if it shows none */
    bool has_collected;
    bool has_markers;
    size_t percent; /* of the latest marker, or NOT_FOUND */

    enum { DOTS_WITHOUT_FILE, DOTS_AFTER_MARKER, DOTS_MID_LINE, DOTS_CRASHED } dots;
    struct buffer dots_file;
    bool summary_has_message; /* which can run over several lines */
    bool summary_has_failure_message;
    enum tg_status open_subtest; /* of a summary line whose description runs on; TG_PASSED if there is none */

    enum { REASON_DONE, REASON_MAY_COME, REASON_GOES_ON } reason_phase;
    struct buffer reason;

    struct buffer stop_reason; /* the title of a "!!!!" rule, if that was the latest line */
    size_t stop_line;
    size_t interrupt_line; /* of such a rule in the captured output of the open section, or 0 */

    struct plugin_state plugins[MOST_PLUGINS];
    struct buffer held;  /* for a plugin that needs several lines to say one thing */
    size_t held_line;    /* the latest of those */
    size_t closing_line; /* the first of them, while they are closing lines; else 0 */
};

/* Reads a line of the open session. A plugin may hand one back that it has mended. */
void pytest_read_in_session(struct pytest *parser, struct event_sink *sink, const struct line *line);

#endif
