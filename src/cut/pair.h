/* Pairs closing lines with starts, backwards, into ranges. A run within another closes first, so its lines are claimed
 * by the time that the outer run looks for its start. What no closing line claims is the runs that died. */
#ifndef CUT_PAIR_H
#define CUT_PAIR_H

#include "cut/cutter.h"
#include "runners/runner.h"

struct cut {
    struct range range;
    bool is_whole;       /* see run_start */
    bool ends_in_output; /* its closing lines could be part of what a test printed */
    struct cut *sibling; /* the one before it while they are paired, and then the one after it */
    struct cut *inner;   /* the first of the runs within it */
};

/* Zeroed and given the first two, it has seen nothing. */
struct pairing {
    struct cutter *cutter;
    struct lines *lines;
    uint32_t *signs; /* see struct signs */
    size_t count;
    size_t capacity;
    size_t seen; /* the lines before have had their signs noted */

    size_t *headers; /* their places among the signs */
    size_t header_count;
    size_t header_capacity;
    size_t opening[MOST_TABLES]; /* how many of each table's signs open a run */
    uint32_t open_tables;        /* a bit for each that has any */
    size_t captured;             /* how many signs are SIGN_CAPTURED */

    struct closing_lines {
        size_t first;
        size_t end; /* 0 unless closing lines have begun */
    } closing;

    struct cut *latest;
    struct arena memory; /* of the cuts */
    uint32_t cut_count;
    size_t lines_tried;
};

/* Call before a line is held: closing lines that have begun may have ended without their last. */
void pairing_expect(struct pairing *pairing, const struct held_line *next);

/* Call after a line that is not clippable is held. */
void pairing_add(struct pairing *pairing);

/* Takes all ranges, of closed runs and of dead ones, that lie before the line `limit`, and returns the first. They last
 * until the next closing line. `end` is why the stream has no more lines. */
struct cut *pairing_take(struct pairing *pairing, size_t limit, const struct stream_end *end);

void pairing_free(struct pairing *pairing);

/* Has the range's runner read it. NULL if it amounts to no run. */
struct tg_run *range_read(struct assembly *assembly, struct range *range);

#endif
