/* Puts back the line breaks of a GitHub or Azure log that lost them in copying: "STAMP one STAMP two".
 * A log counts as flattened when its first stamped line holds further stamps. A zeroed state is ready. */
#ifndef LOG_UNFLATTEN_H
#define LOG_UNFLATTEN_H

#include "base/buffer.h"

struct unflatten {
    enum { UNFLATTEN_SEEKING, UNFLATTEN_FIRST_LINE, UNFLATTEN_FLAT, UNFLATTEN_NOT_FLAT } state;
    struct buffer text; /* what was last given out, then what is held back */
    size_t given;
    size_t lines;
    bool within_line;
};

/* The text that can go on, good until the next call. A stamp's length is held back until `last`. */
struct span unflatten(struct unflatten *state, struct span text, bool last);

void unflatten_free(struct unflatten *state);

#endif
