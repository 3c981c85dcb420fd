/* The literal text that a pattern cannot match without. The quick filter is made of these. */
#ifndef SHAPES_NEEDLES_H
#define SHAPES_NEEDLES_H

#include "base/span.h"

enum { LONGEST_NEEDLE = 16, SHORTEST_NEEDLE_WITHIN = 4, MOST_NEEDLES = 16 };

struct needle {
    char text[LONGEST_NEEDLE];
    size_t length;
    enum needle_place { NEEDLE_WITHIN, NEEDLE_AT_START, NEEDLE_AT_END } place;
};

/* Every line that matches holds at least one of them. */
struct needles {
    struct needle items[MOST_NEEDLES];
    size_t count; /* 0 if the pattern has none that would serve */
};

struct needles needles_of(const char *pattern);

#endif
