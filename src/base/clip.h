/* Text with a size limit: past it the head and the tail are kept, and the cut is marked. */
#ifndef BASE_CLIP_H
#define BASE_CLIP_H

#include "base/buffer.h"

struct clip {
    struct buffer kept; /* the head, then the latest text */
    size_t limit;       /* bytes of original text to keep; set before use */
    bool has_dropped;   /* text from between the two */
};

void clip_add(struct clip *clip, struct span text);

/* Adds `text` and a newline. */
void clip_add_line(struct clip *clip, struct span text);

static inline bool clip_is_cut(const struct clip *clip)
{
    return clip->has_dropped || clip->kept.length > clip->limit;
}

/* Empties the clip and lends what it held, until the next addition. The result does not depend on how the text was
 * divided among calls. */
struct span clip_take(struct clip *clip);

static inline void clip_clear(struct clip *clip)
{
    clip->kept.length = 0;
    clip->has_dropped = false;
}

void clip_free(struct clip *clip);

#endif
