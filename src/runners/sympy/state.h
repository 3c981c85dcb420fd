/* What the parts of sympy's parser share. */
#ifndef RUNNERS_SYMPY_STATE_H
#define RUNNERS_SYMPY_STATE_H

#include "runners/plain.h"

/* Where a traceback has got to. Only the words that join a chain lead from a message to further frames. */
enum chain_place { CHAIN_BEFORE_FRAMES, CHAIN_IN_FRAMES, CHAIN_IN_MESSAGE };

struct sympy {
    enum {
        SYMPY_BETWEEN_FILES,
        SYMPY_FILE_NAMED, /* the next line shows whether its tests have names */
        SYMPY_DOTS,
        SYMPY_VERBOSE,
        SYMPY_SLOWEST,
        SYMPY_XPASSED,
        SYMPY_HEADING, /* after the plain rule that stands over one */
        SYMPY_SECTION,
        SYMPY_COUNTS,  /* which are broken into lines */
        SYMPY_WARNING, /* "DO *NOT* COMMIT!" follows failing counts */
    } phase;
    struct buffer file;
    size_t file_count;
    bool has_result;      /* the latest test, however doubtful */
    struct buffer reason; /* what followed its name, if that was no result */
    size_t rule_length;   /* of the rules over headings */
    enum chain_place chain;
    bool has_frame; /* the open section */
    struct counts counts;
};

/* Each returns false if the line is not of its part of the run. */
bool sympy_progress_read(struct sympy *parser, struct event_sink *sink, struct span text);
bool sympy_report_read(struct sympy *parser, struct event_sink *sink, struct span text);

struct failure sympy_explain(struct patterns *patterns, struct span text, struct span file, struct span name);

#endif
