/* Memory that is freed all at once. A zeroed arena is empty. */
#ifndef MODEL_ARENA_H
#define MODEL_ARENA_H

#include "base/span.h"

struct arena {
    struct arena_block *newest;
    struct arena_block *oldest;
    size_t used; /* of the newest block */
    bool has_repaired_text;
};

/* Zeroed and aligned for any of our structures, or NULL. */
void *arena_new(struct arena *arena, size_t count, size_t size);

/* A terminated copy in valid UTF-8. It has U+FFFD for whatever was not, and may then be longer than `text`.
 * Never NULL: when memory runs out it is "" (see memory.h). */
const char *arena_text(struct arena *arena, struct span text);

/* As arena_text, but NULL for empty text. */
const char *arena_text_or_null(struct arena *arena, struct span text);

/* Takes over everything in `other`, which is left empty. */
void arena_adopt(struct arena *arena, struct arena *other);

/* Leaves the arena empty and usable. */
void arena_free(struct arena *arena);

#endif
