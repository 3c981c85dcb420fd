/* The table of what CI systems and wrappers put at the start of a line: prefixes, and markers of their own.
 *
 * A row's shape is literal text and these fields. Its last space may be missing from an otherwise empty line.
 *
 *   %T  date and time             %n  stream: a name                  %c  any number
 *   %t  time of day               %d  stream: a number                %w  any word
 *   %e  seconds since the start   %a  stream: up to a tab             %_  any spaces
 *   %,  the time had a comma      %x  stream: a Nix derivation        %*  any text, up to the literal that follows
 *   %h  channel: a word           %g  channel: GitLab's, as "01O"     %$  the end of the line
 *   %+  " ", or "+" on a line that continues the last                 %%  a percent sign
 *   %p  "F", or "P" on a line that the next continues
 *
 * Among rows that start alike, the first that matches wins. Rows that start with literal text are tried first. */
#ifndef LOG_ENVELOPES_H
#define LOG_ENVELOPES_H

#include "base/span.h"

enum envelope_action {
    ENVELOPE_STRIP,      /* a prefix: the rest of the line is the log's */
    ENVELOPE_UNMARK,     /* likewise, but on a few lines only */
    ENVELOPE_ANNOTATION, /* likewise, and its further lines follow without a stamp */
    ENVELOPE_DROP,       /* the whole line is the CI system's */

    ENVELOPE_END,          /* whatever was printing has ended */
    ENVELOPE_REASON,       /* it has ended, unless a test printed these words and its run goes on */
    ENVELOPE_NEXT_STEP,    /* a step begins; the last has ended, unless it runs alongside */
    ENVELOPE_END_UNTOLD,   /* it has ended, and a later line will say how */
    ENVELOPE_OUTCOME,      /* that line; without such an end before it, a mere reason */
    ENVELOPE_END_AND_TAIL, /* it has ended, and its tail will be repeated between two rules */
    ENVELOPE_TAIL_RULE,
    ENVELOPE_PAUSE, /* the stream's last line, if unfinished, will be printed again */

    ENVELOPE_TEST_START,   /* CTest starts a program */
    ENVELOPE_TEST_END,     /* it has ended, and if it failed all of its output may follow */
    ENVELOPE_BUILDS_START, /* Nix starts its builds */
    ENVELOPE_BUILD_END,    /* one has failed, and its tail follows */
    ENVELOPE_BUILD_TAIL,   /* the prefix of that tail */
};

enum envelope_trait {
    ENVELOPE_EARLY = 1 << 0,     /* see line_clock */
    ENVELOPE_GAPS = 1 << 1,      /* some lines go without it */
    ENVELOPE_INDENTS = 1 << 2,   /* an indent follows it */
    ENVELOPE_STAMPED = 1 << 3,   /* without a stamp it is text, or a mere reason if it tells of a failure */
    ENVELOPE_JOINS = 1 << 4,     /* it can break a line in two */
    ENVELOPE_IDLE = 1 << 5,      /* like a prefix, it is mere text within a run */
    ENVELOPE_KNOWN = 1 << 6,     /* it counts only if an earlier line named its stream */
    ENVELOPE_ENV = 1 << 7,       /* its first stream field names an env */
    ENVELOPE_TAILED = 1 << 8,    /* the lines behind it are those that a tail repeats */
    ENVELOPE_OUTERMOST = 1 << 9, /* it is not looked for behind another prefix */
    ENVELOPE_FAILED = 1 << 10,   /* the kind of end; see stream_end */
    ENVELOPE_STOPPED = 1 << 11,
    ENVELOPE_UNCOLLECTED = 1 << 12,
    ENVELOPE_AWAITED = 1 << 13, /* it is looked for only after ENVELOPE_END_UNTOLD */
};

struct envelope {
    const char *system;
    const char *shape;
    enum envelope_action action;
    unsigned traits;
};

extern const struct envelope envelopes[];
extern const size_t envelope_count;

#endif
