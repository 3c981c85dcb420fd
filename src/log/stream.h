/* The tree of streams: the log itself, the services, steps or jobs interleaved in it, and theirs in turn. */
#ifndef LOG_STREAM_H
#define LOG_STREAM_H

#include "base/buffer.h"
#include "base/table.h"
#include "log/line.h"

/* The prefixes that were taken off a line at one stream's level. */
struct layers {
    uint64_t rows;
    size_t count;
};

enum echo { ECHO_NONE, ECHO_AWAITED, ECHO_AFTER_RULE, ECHO_BETWEEN_RULES, ECHO_UNPREFIXED };

/* A zeroed stream is an empty root. */
struct stream {
    void *reader; /* the sink's, from its first line on */
    enum activity activity;
    bool was_busy;
    enum echo echo; /* whether the wrapper is repeating a child's lines here */

    struct layers latest; /* on its latest idle line, which a busy stream opened with */
    size_t streak;        /* idle lines in a row with those layers */
    uint64_t usual_rows;  /* rows with gaps that the stream has had for some lines */
    size_t indent;
    size_t margin; /* the spaces that every line has had since the stream became busy */

    struct buffer last_line; /* where a wrapper may print it again */
    double last_time;
    bool paused;

    struct buffer name;
    struct table by_name;
    struct stream **children;
    size_t child_count;
    size_t child_capacity;
};

struct stream_tree {
    struct stream root;
    const struct line_sink *sink;
    size_t made;     /* streams since the last sweep */
    size_t survived; /* that sweep */
};

/* The child called `name`, made if need be; NULL when memory runs out. */
struct stream *stream_child(struct stream_tree *tree, struct stream *parent, struct span name);

void stream_deliver(struct stream_tree *tree, struct stream *stream, const struct line *line);

/* Closes the readers of `stream` and of all below it, and frees those below. The stream stays usable. */
void stream_end(struct stream_tree *tree, struct stream *stream);

/* Once there are many streams, frees the idle ones, since most are only text that looked like a prefix. Returns
 * whether it did. */
bool stream_tree_sweep(struct stream_tree *tree);

void stream_tree_free(struct stream_tree *tree);

#endif
