#include "base/digests.h"

#include "base/memory.h"

#include <stdlib.h>

/* The slot that holds `digest`, or the free one where it belongs. */
static uint64_t *find(const struct digests *set, uint64_t digest)
{
    size_t i = digest & (set->capacity - 1);
    while (set->slots[i] && set->slots[i] != digest)
        i = (i + 1) & (set->capacity - 1);
    return &set->slots[i];
}

bool digests_reserve(struct digests *set, size_t count)
{
    if (count <= set->capacity / 4 * 3)
        return true;
    const struct digests smaller = *set;
    size_t capacity = 16;
    while (count > capacity / 4 * 3)
        capacity *= 2;
    uint64_t *slots = memory_new(capacity, sizeof *slots);
    if (!slots)
        return false;
    set->slots = slots;
    set->capacity = capacity;
    for (size_t i = 0; i < smaller.capacity; i++)
        if (smaller.slots[i])
            *find(set, smaller.slots[i]) = smaller.slots[i];
    free(smaller.slots);
    return true;
}

bool digests_add(struct digests *set, uint64_t digest)
{
    if (!digest) {
        const bool is_new = !set->has_zero;
        set->has_zero = true;
        return is_new;
    }
    if (!digests_reserve(set, set->count + 1))
        return true;
    uint64_t *slot = find(set, digest);
    if (*slot)
        return false;
    *slot = digest;
    set->count++;
    return true;
}

bool digests_have(const struct digests *set, uint64_t digest)
{
    return digest ? set->slots && *find(set, digest) : set->has_zero;
}

void digests_free(struct digests *set)
{
    free(set->slots);
    *set = (struct digests){0};
}
