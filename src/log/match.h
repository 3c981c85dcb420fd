/* Finding the row of the envelope table that a line starts with. */
#ifndef LOG_MATCH_H
#define LOG_MATCH_H

#include "log/envelopes.h"
#include "log/line.h"

struct envelope_match {
    const struct envelope *envelope;
    struct span rest;
    struct span stream;  /* names one of several interleaved streams; empty if there is only one */
    size_t first_field;  /* the length of the first stream field, with which that name starts */
    struct span channel; /* a broken line goes on in the same channel */
    struct line_clock clock;
    bool continues; /* it goes on from the channel's last line */
    bool continued; /* the channel's next line goes on from it */
};

enum row_set {
    ROWS_ALL,
    ROWS_INNER,      /* those that can stand behind another prefix */
    ROWS_WITHIN_RUN, /* the markers that count in a busy stream */
    ROWS_JOINING,
    ROWS_AWAITED,
    ROW_SET_COUNT,
};

/* Arranges `rows`, which must outlive the index, so that a line meets only those that could match it. NULL when memory
 * runs out. */
struct envelope_index *envelope_index_new(const struct envelope *rows, size_t count);
void envelope_index_free(struct envelope_index *index);

bool envelope_find(struct envelope_index *index, enum row_set set, struct span text, struct envelope_match *match);

/* Whether `text` starts with this very row. */
bool envelope_fits(struct envelope_index *index, const struct envelope *row, struct span text,
                   struct envelope_match *match);

#endif
