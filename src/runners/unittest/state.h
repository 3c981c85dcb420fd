/* What the parts of unittest's parser share. */
#ifndef RUNNERS_UNITTEST_STATE_H
#define RUNNERS_UNITTEST_STATE_H

#include "base/digests.h"
#include "runners/parser.h"

enum { MOST_DIALECTS = 8 };

struct unittest {
    enum unittest_phase {
        PHASE_PROGRESS,
        PHASE_HEADING, /* between "FAIL: name" and its rule */
        PHASE_TRACEBACK,
        PHASE_CAPTURED,
        PHASE_SUCCESSES, /* the list of unexpected ones */
        PHASE_DURATIONS,
    } phase;

    /* A name without " ... " waits for the docstring on the next line. */
    struct held_name {
        struct buffer text; /* in the report, the name of the latest heading */
        size_t line;        /* 0 when none waits */
        double begun;
        bool is_convincing;
    } held;
    struct held_name interrupted; /* one that buffered output has parted from its docstring */
    size_t copy_line;             /* of the latest "Stdout:" or "Stderr:" in a run's progress */
    bool last_skip_lacks_duration;

    char held_rule; /* '=' or '-' after a rule, whose meaning the next line shows */
    size_t held_rule_length;
    size_t heading_lines;
    uint64_t follow_captured; /* a bit for each heading, the latest lowest: captured output stood above it */

    /* "Ran 3 tests in 0.010s" waits for "OK" or "FAILED". */
    struct held_total {
        struct buffer text;
        size_t line; /* 0 when none waits */
        bool follows_rule;
    } total;

    struct output_copy {
        struct digests lines;
        enum { COPY_NONE, COPY_RECORDING, COPY_AWAITED, COPY_UNDER_WAY } phase;
    } copy;

    unsigned dialects[MOST_DIALECTS]; /* a word of state for each */
};

#endif
