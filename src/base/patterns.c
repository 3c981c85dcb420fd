#include "base/patterns.h"

#include "base/memory.h"

#include <stdlib.h>

struct compiled_pattern {
    const char *source;
    struct pattern *pattern;
};

const struct pattern *patterns_match(struct patterns *patterns, const char *source, struct span text)
{
    uint8_t *const latest = &patterns->latest[(uintptr_t)source / 8 % sizeof patterns->latest];
    size_t i = *latest < patterns->count && patterns->items[*latest].source == source ? *latest : 0;
    while (i < patterns->count && patterns->items[i].source != source)
        i++;
    *latest = (uint8_t)i;
    if (i == patterns->count) {
        struct compiled_pattern *items = memory_grow(patterns->items, i, &patterns->capacity, sizeof *items);
        if (!items)
            return NULL;
        patterns->items = items;
        items[patterns->count++] = (struct compiled_pattern){source, pattern_new(source, PATTERN_BYTES, NULL)};
    }
    struct pattern *pattern = patterns->items[i].pattern;
    return pattern && pattern_match(pattern, text) ? pattern : NULL;
}

void patterns_free(struct patterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        pattern_free(patterns->items[i].pattern);
    free(patterns->items);
    *patterns = (struct patterns){0};
}
