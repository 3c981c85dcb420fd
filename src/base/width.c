#include "base/width.h"

#include "base/memory.h"

#include <stdlib.h>

/* In order. Any other character takes one column. */
static const struct range {
    uint32_t first;
    uint32_t last;
    uint8_t columns;
} ranges[] = {
#include "base/width_table.h"
};

static int compare(const void *key, const void *item)
{
    const uint32_t code = *(const uint32_t *)key;
    const struct range *range = item;
    return (code > range->last) - (code < range->first);
}

size_t character_columns(uint32_t code)
{
    const struct range *range =
        code < ranges[0].first ? NULL : bsearch(&code, ranges, COUNT_OF(ranges), sizeof *ranges, compare);
    return range ? range->columns : 1;
}
