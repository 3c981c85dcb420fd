/* Twisted's trial: what its parts share. */
#ifndef RUNNERS_TRIAL_TRIAL_H
#define RUNNERS_TRIAL_TRIAL_H

#include "assemble/builder.h"

enum trial_shape { TRIAL_TEST, TRIAL_TEST_START, TRIAL_RESULT, TRIAL_TIME, TRIAL_RULE, TRIAL_LAST_RULE, TRIAL_SECTION };

extern const struct shape trial_shapes[];

struct trial {
    struct builder *builder;
    size_t found[STATUS_COUNT];
    size_t running; /* the line of the last test, if it has no sure result; else NOT_FOUND */
    bool is_verbose;
};

/* Takes "[OK]" or another result off the end of *text. */
bool trial_chop_result(struct span *text, enum tg_status *status);

/* Each reads the lines from `from` to `to`. */
void trial_read_progress(struct trial *trial, size_t from, size_t to);
void trial_read_report(struct trial *trial, size_t from, size_t to);

#endif
