/* What CI systems and wrappers put at the start of a line. */
#ifndef LOG_ENVELOPES_H
#define LOG_ENVELOPES_H

#include "base/stamp.h"
#include "log/line.h"

enum envelope_action {
    ENVELOPE_STRIP,      /* the rest of the line is the log's */
    ENVELOPE_UNMARK,     /* likewise, but on a few lines only */
    ENVELOPE_DROP,       /* the whole line is the CI system's */
    ENVELOPE_END,        /* likewise, and whatever was printing has ended */
    ENVELOPE_END_FAILED, /* likewise, and its tail will be repeated between two rules */
    ENVELOPE_END_ECHO,   /* likewise, and if it failed ("***") all of it may be repeated next */
    ENVELOPE_ECHO_RULE,
    ENVELOPE_ECHO_OVER,
    ENVELOPE_PAUSE, /* the stream's last line, if unfinished, will be printed again */
};

enum envelope_trait {
    ENVELOPE_EARLY = 1,      /* see line_clock */
    ENVELOPE_GAPS = 2,       /* some lines go without it */
    ENVELOPE_INDENTS = 4,    /* an indent follows it */
    ENVELOPE_STAMPED = 8,    /* it counts only after a stamp */
    ENVELOPE_JOINS = 16,     /* it can break a line in two */
    ENVELOPE_WHEN_IDLE = 32, /* like a prefix, it is mere text within a run */
};

struct envelope {
    const char *system;
    const char *shape;
    enum envelope_action action;
    unsigned traits;
};

struct envelope_match {
    const struct envelope *envelope;
    uint64_t bit; /* stands for the row in sets of rows */
    struct span rest;
    struct span stream;  /* names one of several interleaved streams; empty if there is only one */
    struct span channel; /* a broken line goes on in the same channel */
    struct line_clock clock;
    bool continues; /* it goes on from the channel's last line */
    bool continued; /* the channel's next line goes on from it */
};

/* Sets of rows, so that a line meets only those that could match it. */
struct envelope_index {
    uint64_t by_first_byte[256];
    uint64_t by_byte_after_stamp[256]; /* and its space */
    uint64_t stamped;                  /* rows that start with one */
    uint64_t by_byte_after_name[256];
    uint64_t named; /* likewise */
    uint64_t tabbed;
    uint64_t with_comma;
    uint64_t prefixes; /* the rows that a busy stream does not take up anew */
    uint64_t joining;
    struct stamp_memo latest_stamp;
};

void envelope_index_build(struct envelope_index *index);

/* Finds the first of `rows` that `text` starts with. */
bool envelope_find(struct envelope_index *index, uint64_t rows, struct span text, struct envelope_match *match);

#endif
