/* The report after the progress lines: tracebacks, unexpected successes, and the table of --durations. */
#ifndef RUNNERS_UNITTEST_BLOCKS_H
#define RUNNERS_UNITTEST_BLOCKS_H

#include "runners/gleaning.h"
#include "runners/unittest/evidence.h"

struct blocks {
    struct gleaning *gleaning;
    struct evidence *evidence;
    size_t capacity;
    size_t last_live; /* the last block that is not nested, or NOT_FOUND */
    size_t live_bad;  /* how many such are tracebacks */
    enum { BLOCK_NONE, BLOCK_HEADING, BLOCK_TRACEBACK, BLOCK_OUTPUT, BLOCK_SUCCESSES, BLOCK_DURATIONS } place;
    size_t heading_lines;
    struct clip traceback;
    struct clip output;
    char held_rule; /* '=' or '-' after a rule, whose meaning the next line shows */
    size_t timed_capacity;
};

struct blocks blocks_new(struct gleaning *gleaning, struct evidence *evidence);

/* Whether the line is part of the report. Before the first heading, nothing else is. */
bool blocks_read(struct blocks *blocks, const struct line *line);

/* Ends the last block, at a closing line or the end of the log. */
void blocks_pause(struct blocks *blocks);

/* The closing line was quoted in a test's failure: the last `count` tracebacks, and the text that follows, belong to
 * the block before them. */
void blocks_nest(struct blocks *blocks, size_t count, size_t line);

void blocks_clear(struct blocks *blocks);
void blocks_free(struct blocks *blocks);

#endif
