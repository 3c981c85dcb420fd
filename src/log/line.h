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
    bool may_be_cut; /* it may be part of a wrapped line that could not be rejoined for certain */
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

/* Why a stream has no more lines. */
struct stream_end {
    enum {
        END_QUIET,   /* the log or the step ended, and nothing says that it went wrong */
        END_FAILED,  /* the step failed: an exit code */
        END_STOPPED, /* it was cancelled, timed out or was killed */
    } kind;
    struct span reason; /* the CI system's words; empty for END_QUIET */
    size_t line;        /* of those words, or 0 */
};

/* An anchor is a line whose form a runner fixes, such as its header or a whole result line. This finds the offset at
 * which one starts in `text`, whatever stands before it, or gives NOT_FOUND. */
typedef size_t anchor_finder(struct span text);

struct line_sink {
    /* The state for a new stream; NULL when memory runs out. `env` is the name of its job or service, the innermost
     * if there are several; it may be empty, and is lent for the call. */
    void *(*open)(void *user, struct span env);
    enum activity (*read)(void *stream, const struct line *line);
    /* At the end of the log, or of the step that was printing. */
    void (*close)(void *stream, const struct stream_end *end);
    /* NULL unless the log is to be explained. Takes each line that reaches no stream, and each learned prefix.
     * `role` and `rule` are constants. */
    void (*explain)(void *user, size_t number, struct span text, const char *role, const char *rule);
    void *user;
};

#endif
