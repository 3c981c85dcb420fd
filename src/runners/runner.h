/* What each folder here provides. An orchestrator has only its shapes. */
#ifndef RUNNERS_RUNNER_H
#define RUNNERS_RUNNER_H

#include "assemble/builder.h"

/* The lines with a sign that no run has claimed, in order. A run that has closed leaves only its last line here. */
struct signs {
    const struct lines *lines;
    const uint32_t *indexes;
    size_t count;
    bool has_header; /* of the runner that is asked; it may lie before these */
};

static inline const struct held_line *signs_line(const struct signs *signs, size_t at)
{
    return lines_at(signs->lines, signs->indexes[at]);
}

static inline struct span signs_text(const struct signs *signs, size_t at)
{
    return lines_text(signs->lines, signs->indexes[at]);
}

/* So far from the last sign of a run, no more of it is looked for. */
enum { MOST_SIGNS_OF_OTHERS = 1000 };

struct run_start {
    size_t line;   /* NOT_FOUND if the closing lines end no run */
    bool is_whole; /* all that they promise was found */
};

struct grammar {
    const char *name; /* as model/runner.c has it */
    struct shape_table shapes;
    enum activity activity; /* while a run is open */

    /* Walks back through `before` to the first line of a run that has no header. `range` has its closing lines, or is
     * empty if the run died. */
    struct run_start (*find_start)(struct assembly *assembly, const struct signs *before, const struct range *range);

    /* Fills the builder from its range. False if the lines amount to no run. */
    bool (*read)(struct builder *builder);

    explain_fn *explain;
};

/* Where two have a shape for the same line, the earlier has it. */
extern const struct grammar *const grammars[];
extern const size_t grammar_count;

/* The quick filter of all their shapes, made once for the process. NULL when memory runs out. */
const struct filter *grammars_filter(void);

/* A find_start for a runner whose runs are all its own signs since the last run or command, or since the latest of its
 * tests that was left unfinished. */
struct run_start start_at_own_signs(struct assembly *assembly, const struct signs *before, const struct range *range);

#endif
