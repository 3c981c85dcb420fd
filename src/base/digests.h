/* A set of digests, such as table_hash gives. With eight bytes to a slot and no key to follow, a million of them take a
 * third of a table's memory, and fewer trips to it. A zeroed set is empty. */
#ifndef BASE_DIGESTS_H
#define BASE_DIGESTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct digests {
    uint64_t *slots; /* 0 in a free one */
    size_t capacity; /* 0 or a power of two */
    size_t count;
    bool has_zero;
};

/* Makes room for `count` digests in all. */
bool digests_reserve(struct digests *set, size_t count);

/* False if `digest` was there already. */
bool digests_add(struct digests *set, uint64_t digest);

bool digests_have(const struct digests *set, uint64_t digest);

/* Starts to fetch the place of `digest` from memory, for a digests_add soon after. */
static inline void digests_expect(const struct digests *set, uint64_t digest)
{
    if (set->slots)
        __builtin_prefetch(&set->slots[digest & (set->capacity - 1)]);
}

/* Leaves the set empty and usable. */
void digests_free(struct digests *set);

#endif
