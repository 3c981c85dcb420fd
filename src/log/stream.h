/* The tree of streams: the log itself, the services, steps or jobs interleaved in it, and theirs in turn. */
#ifndef LOG_STREAM_H
#define LOG_STREAM_H

#include "base/buffer.h"
#include "base/table.h"
#include "log/envelopes.h"
#include "log/prefix.h"

enum { DEEPEST_NESTING = 8 };

/* The prefixes that were taken off a line at one stream's level. */
struct layers {
    const struct envelope *rows[DEEPEST_NESTING];
    size_t count;
};

/* Whether the lines here repeat what was printed before. */
enum echo {
    ECHO_NONE,
    ECHO_AFTER_ANNOTATION,
    ECHO_AWAITED, /* BuildKit's, between two rules; after this value, lines may be echoes */
    ECHO_AFTER_RULE,
    ECHO_BETWEEN_RULES,
    ECHO_UNPREFIXED, /* CTest's */
    ECHO_ANNOTATION, /* ours, as GitHub logs it */
};

/* An end that was announced before the stream is closed. A zeroed one is quiet. */
struct noted_end {
    struct stream_end end;
    struct buffer words; /* of its reason */
    bool is_certain;     /* no later line withdraws it */
};

/* A zeroed stream is an empty root. */
struct stream {
    void *reader; /* the sink's, from its first line on */
    enum activity activity;
    size_t busy_count; /* of this stream and those below it */
    bool was_busy;
    bool shows_builds; /* a tail that is quoted here repeats earlier lines */
    enum echo echo;

    struct layers latest; /* on its latest idle line, which a busy stream opened with */
    size_t streak;        /* idle lines in a row with those layers */
    struct layers usual;  /* those that the stream last had for some lines */
    size_t indent;
    size_t margin; /* the spaces that every line has had since the stream became busy */

    struct prefix *prefixes; /* learned here; each leads to a child */
    size_t prefix_count;
    size_t prefix_capacity;
    size_t prefixes_learned;
    struct stream *prefixed_run; /* the child that one of them led to, for as long as it is busy; or NULL */
    bool run_has_gaps;           /* that run has lines without its prefix too */

    struct buffer last_line; /* where a wrapper may print it again */
    double last_time;
    bool paused;

    struct noted_end noted;
    bool in_later_step; /* another step has begun since the open run was last heard of */
    void **waiting;     /* the readers of a step that has ended, until a line says how */
    size_t waiting_count;
    size_t waiting_capacity;
    struct noted_end waiting_end;

    struct buffer name;
    struct span env; /* within its name or an ancestor's */
    struct stream *parent;
    struct table by_name;
    struct stream **children;
    size_t child_count;
    size_t child_capacity;
};

struct stream_tree {
    struct stream root;
    const struct line_sink *sink;
    struct stream *latest; /* had the latest line; may be NULL */
    struct buffer name;
    size_t made;     /* streams since the last sweep */
    size_t survived; /* that sweep */
};

/* The child that `system` calls `name`, or NULL. */
struct stream *stream_find_child(struct stream_tree *tree, const struct stream *parent, const char *system,
                                 struct span name);

/* The same, made if need be; NULL when memory runs out. The first `env_length` bytes of the name, if any, are its env.
 */
struct stream *stream_child(struct stream_tree *tree, struct stream *parent, const char *system, struct span name,
                            size_t env_length);

/* Keeps a copy of `prefix`, in place of the oldest if there are many. */
void stream_add_prefix(struct stream *stream, const struct prefix *prefix);

void stream_deliver(struct stream_tree *tree, struct stream *stream, const struct line *line);

/* Keeps `end` for when the stream is closed, unless an end of that kind or a graver one is noted already. */
void stream_note_end(struct stream *stream, const struct stream_end *end);

/* Closes the readers of `stream` and of all below it, with `end` or a graver one that was noted, and frees the streams
 * below. The stream stays usable. */
void stream_end(struct stream_tree *tree, struct stream *stream, const struct stream_end *end);

/* Likewise, but the readers wait for stream_close_waiting, or for the stream's next end. */
void stream_end_untold(struct stream_tree *tree, struct stream *stream);
void stream_close_waiting(struct stream_tree *tree, struct stream *stream, const struct stream_end *end);

/* Once there are many streams, frees the idle ones, since most are only text that looked like a prefix. */
void stream_tree_sweep(struct stream_tree *tree);

void stream_tree_free(struct stream_tree *tree);

#endif
