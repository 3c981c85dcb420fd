/* The word after " ... ". */
#ifndef RUNNERS_UNITTEST_RESULT_H
#define RUNNERS_UNITTEST_RESULT_H

#include "base/buffer.h"
#include "runners/event.h"

struct result {
    enum confidence confidence;
    enum tg_status status;
    const char *rule;
    struct span before;
    struct span reason;
    bool reason_is_quoted; /* as Python's repr does it, without the quotes */
    bool has_duration;
    double duration;
};

struct result result_read(struct span text);

/* Takes " (0.012s)" off the end. */
bool result_chop_duration(struct span *text, double *seconds);

/* Adds the reason as one line, with the escapes of repr undone. */
void result_add_reason(struct buffer *out, const struct result *result);

#endif
