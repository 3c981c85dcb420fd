/* A run may be dead without saying so. What its parser takes for output is therefore also read by a second set of
 * parsers, one level further in, and what those find is held until it is clear whether it was a test's output or a
 * later run. level.c moves the lines and events; nesting.c makes every such decision. */
#ifndef ASSEMBLE_LEVEL_H
#define ASSEMBLE_LEVEL_H

#include "assemble/envs.h"
#include "runners/dump.h"

/* One parser, and what has come of its events. */
struct slot {
    struct event_sink sink; /* first, so that a sink leads to its slot */
    struct level *level;
    void *state;
    struct open_run run;
    const char *next_name;
    size_t copy_line; /* where output was first copied outside any run; 0 if it was not */
    bool wants_line;
};

/* Closing counts that were taken for an inner run's. They stand if no better ones come. */
struct refused_counts {
    struct closing *closing; /* NULL if there are none */
    size_t count;            /* how many were refused */
    size_t weighed;          /* each takes a pass over the run */
    bool could_close;
    bool has_inner_start; /* the inner level had seen more of a run than these lines */
};

struct level {
    struct assembly *assembly;
    struct slot *slots[MOST_PARSERS]; /* made when a parser is first interested */
    struct slot *active;              /* the one whose run is open, or NULL */
    struct ended_runs runs;
    struct envs envs;
    struct moment moment;
    size_t last_line;

    struct level *inner;
    struct ended_runs held; /* that ended further in while the active run was open */
    size_t inner_host;      /* the execution that was running when the inner level's run began, or NOT_FOUND */
    bool inner_began_in_section;
    bool is_suspended; /* that run is of the same runner, and has the lines until it ends */
    struct refused_counts refused;

    /* What the active run has made of the present line. */
    enum claim { CLAIM_NONE, CLAIM_DECORATION, CLAIM_OWN, CLAIM_PROOF, CLAIM_ECHO } claim;
    struct span output; /* the part of it that may be a later run's; NULL start if none */
};

/* `env` may be NULL. NULL when memory runs out. */
struct level *level_new(struct assembly *assembly, const char *env);
void level_free(struct level *level);

void level_read(struct level *level, const struct line *line);

/* Adds the run that a dump outside any run shows, if it shows one. */
void level_read_dump(struct level *level, const struct dump *dump, const struct line *line);

/* Ends every run here and further in. `end` may be NULL. */
void level_end(struct level *level, const struct stream_end *end);

/* Whether its latest lines were dots that opened no run. */
bool level_has_dots(const struct level *level);

/* Drops what that parser is in the middle of, here and further in: an outer run has those lines. `level` may be NULL.
 */
void level_forget(struct level *level, const struct parser *parser);

/* For nesting.c: ends the inner level, and holds its runs. */
void level_end_inner(struct level *level, const struct stream_end *end);

/* For nesting.c: the run is reported by this level. */
void level_add_run(struct level *level, struct ended_run *ended);

#endif
