/* The word after " ... ". */
#ifndef RUNNERS_UNITTEST_VERDICT_H
#define RUNNERS_UNITTEST_VERDICT_H

#include "base/buffer.h"
#include "testglean.h"

/* The runner writes a verdict wherever the test's output left off, and a thread can write on before the line ends. */
enum fit {
    FIT_NONE,
    FIT_START, /* other text follows it */
    FIT_END,   /* other text precedes it */
    FIT_WHOLE,
};

struct verdict {
    enum fit fit;
    enum tg_status status;
    struct span before;
    struct span reason;
    bool reason_is_quoted; /* as Python's repr does it, without the quotes */
    bool has_duration;     /* xmlrunner's "(0.012s)" */
    double duration;
};

struct verdict verdict_read(struct span text);

/* Takes " (0.012s)" off the end. */
bool verdict_chop_duration(struct span *text, double *seconds);

/* Adds the reason as one line, with the escapes of repr undone. */
void verdict_add_reason(struct buffer *out, const struct verdict *verdict);

#endif
