/* Holds a stream's lines, and clips what lies between the lines that matter: of such a stretch, no more is kept than a
 * test's record could take. */
#ifndef CUT_HOLD_H
#define CUT_HOLD_H

#include "model/options.h"
#include "shapes/lines.h"

/* Zeroed and given its options, it is empty. */
struct hold {
    const tg_options *options;
    struct lines lines;
    size_t stretch;       /* the first line after the latest that is kept whatever its length */
    size_t stretch_bytes; /* of the lines from there on */
    size_t clipped_bytes; /* what was left of them when they were last clipped */
    size_t output_bytes;  /* of all the stretches before it */
    size_t last_section;  /* the latest line with SIGN_SECTION, plus one */
};

static inline bool line_is_clippable(const struct held_line *line)
{
    return !line->shape || line->shape->traits & SHAPE_WEAK;
}

/* The most that is kept of any stretch. */
size_t hold_most_bytes(const tg_options *options);

/* Clips the stretch for good, since `next` is about to be added and is not clippable. */
void hold_end_stretch(struct hold *hold, const struct held_line *next, struct span text);

/* False when memory runs out. */
bool hold_add(struct hold *hold, const struct held_line *line, struct span text);

#endif
