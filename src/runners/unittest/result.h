/* The word after " ... ". unittest writes it wherever a test's output left off, and another thread can write more
 * before the line ends. */
#ifndef RUNNERS_UNITTEST_RESULT_H
#define RUNNERS_UNITTEST_RESULT_H

#include "base/buffer.h"
#include "testglean.h"

struct result {
    /* Where on its line it stands, from the least convincing to the most. */
    enum result_place { RESULT_NONE, RESULT_WITHIN, RESULT_AT_START, RESULT_AT_END, RESULT_ALONE } place;
    enum tg_status status;
    struct span before;
    struct span reason;
    bool reason_is_quoted; /* as Python's repr does it, without the quotes */
    bool may_be_pass;      /* it is a skip whose reason ends in "ok" */
    double duration;       /* negative if it has none */
};

struct result result_read(struct span text);

/* Takes " (0.012s)" off the end. */
bool result_chop_duration(struct span *text, double *seconds);

/* Adds the reason as one line, with the escapes of repr undone. */
void result_add_reason(struct buffer *out, const struct result *result);

#endif
