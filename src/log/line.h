/* What the log layer gives out: clean lines, each within its own stream. */
#ifndef LOG_LINE_H
#define LOG_LINE_H

#include "base/span.h"

/* When a line was printed, by its envelope. Times are seconds, negative when unknown. */
struct line_clock {
    double time; /* from any origin */
    double wall; /* since 1970 */
    bool early;  /* stamped when its first byte was written, rather than its last */
};

#define NO_CLOCK ((struct line_clock){-1, -1, false})

struct line {
    struct span text; /* valid UTF-8, without envelope, escapes, NULs or line end */
    size_t number;    /* from 1 */
    struct line_clock clock;
    struct envelope_index *envelopes;
    bool unfinished; /* the log ends here, without a line break */
};

/* The text without whatever looks like an envelope, where a busy stream has left that in place. */
struct span line_unwrapped(const struct line *line);

static inline bool line_looks_wrapped(const struct line *line)
{
    return line_unwrapped(line).start != line->text.start;
}

/* Whether a stream is in the middle of something. The envelope of a busy stream is fixed, so that what merely looks
 * like a prefix stays text. */
enum activity {
    ACTIVITY_IDLE,
    ACTIVITY_BUSY,
    ACTIVITY_BUSY_ON_STDOUT, /* which PowerShell does not wrap */
};

struct line_sink {
    /* The state for a new stream; NULL when memory runs out. */
    void *(*open)(void *user);
    enum activity (*read)(void *stream, const struct line *line);
    /* At the end of the log, or of the step that was printing. */
    void (*close)(void *stream);
    void *user;
};

#endif
