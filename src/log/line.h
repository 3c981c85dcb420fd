/* What the log layer gives out: clean lines, each within its own stream. */
#ifndef LOG_LINE_H
#define LOG_LINE_H

#include "base/span.h"
#include "model/explanation.h"

/* When a line was printed, by its envelope. Times are seconds, negative when unknown. */
struct line_clock {
    double time; /* from any origin */
    double wall; /* since 1970 */
    bool early;  /* stamped when its first byte was written, rather than its last */
};

#define NO_CLOCK ((struct line_clock){-1, -1, false})

struct line {
    struct span text; /* without envelope, escapes, NULs or line end */
    size_t number;    /* from 1 */
    struct line_clock clock;
    struct envelope_index *envelopes;
    bool unfinished; /* the log ends here, without a line break */
    bool may_be_cut; /* it may be part of a wrapped line that could not be rejoined for certain */
    bool has_prefix; /* an envelope or a learned prefix was taken off it */
    bool is_plain;   /* see struct anchor; false if that is not known */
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
        END_QUIET,       /* the log or the step ended, and nothing says that it went wrong */
        END_UNCOLLECTED, /* the CI system stopped collecting the log, and the step went on */
        END_FAILED,      /* the step failed: an exit code */
        END_STOPPED,     /* it was cancelled, timed out or was killed */
    } kind;
    struct span reason; /* the CI system's words; empty for END_QUIET */
    size_t line;        /* of those words, or 0 */
    bool lacks_lines;   /* its last lines were not collected, however it ended after that */
};

#define QUIET_END ((struct stream_end){END_QUIET, NO_SPAN, 0, false})

/* An anchor is text whose form a runner fixes, such as its header or a result line. */
struct anchor {
    size_t start;   /* whatever stands before it; NOT_FOUND if there is none */
    bool is_whole;  /* it reaches the end of the line */
    bool is_of_run; /* it shows that a run is going on, as a crash or a traceback does not */
    bool is_plain;  /* there is none, nor anything else that the sink looks for between runs */
};

#define NO_ANCHOR ((struct anchor){NOT_FOUND, false, false, false})

struct line_sink {
    /* The state for a new stream; NULL when memory runs out. `env` is the name of its job or service, the innermost
     * if there are several; it may be empty, and is lent for the call. */
    void *(*open)(void *user, struct span env);
    enum activity (*read)(void *stream, const struct line *line);
    /* At the end of the log, or of the step that was printing. */
    void (*close)(void *stream, const struct stream_end *end);
    /* NULL unless the log is to be explained. Takes each line that reaches no stream, and the rule "prefix ..." with no
     * text for each learned prefix. */
    void (*explain)(void *user, size_t number, struct span text, enum role role, const char *rule);
    void *user;
    struct anchor (*find_anchor)(void *anchor_user, struct span text);
    void *anchor_user;
    /* Of a longer stretch of plain lines between runs, the sink wants only so many bytes, and then its last lines. */
    size_t most_plain_bytes;
};

static inline struct anchor sink_find_anchor(const struct line_sink *sink, struct span text)
{
    return sink->find_anchor(sink->anchor_user, text);
}

/* Where an anchor starts that reaches the end of `text`, or NOT_FOUND. */
static inline size_t sink_find_whole_anchor(const struct line_sink *sink, struct span text)
{
    const struct anchor anchor = sink_find_anchor(sink, text);
    return anchor.is_whole ? anchor.start : NOT_FOUND;
}

#endif
