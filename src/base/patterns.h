/* Our own patterns, each compiled when it is first needed. A zeroed set is empty. */
#ifndef BASE_PATTERNS_H
#define BASE_PATTERNS_H

#include "base/pattern.h"

struct patterns {
    struct compiled_pattern *items;
    size_t count;
    size_t capacity;
    uint8_t latest[256]; /* by a hash of its address, where a source was last found */
};

/* The pattern if it matches, or NULL. `source` is a constant, and is known by its address. */
const struct pattern *patterns_match(struct patterns *patterns, const char *source, struct span text);

void patterns_free(struct patterns *patterns);

#endif
