#include "base/table.h"

#include "base/memory.h"

#include <stdlib.h>

struct table_slot {
    const char *key; /* NULL in a free slot */
    uint32_t length;
    uint32_t hash;
    size_t value;
};

static uint64_t mix(uint64_t state)
{
    state *= 0x9E3779B97F4A7C15U;
    state ^= state >> 32;
    state *= 0xD6E8FEB86659FD93U;
    return state ^ (state >> 29);
}

uint64_t table_hash(struct span key)
{
    /* Address space randomisation moves this byte, which makes its address a seed that costs nothing. */
    static const char seed;
    uint64_t state = mix((uintptr_t)&seed ^ key.length);
    uint64_t word = 0;
    if (key.length < sizeof word) {
        for (size_t i = 0; i < key.length; i++)
            word = word << 8 | (unsigned char)key.start[i];
        return mix(state ^ word);
    }
    /* The last word overlaps the one before it. */
    const size_t last = key.length - sizeof word;
    for (size_t at = 0; at < last; at += sizeof word) {
        memcpy(&word, key.start + at, sizeof word);
        state = mix(state ^ word);
    }
    memcpy(&word, key.start + last, sizeof word);
    return mix(state ^ word);
}

/* The slot that holds `key`, or the free one where it belongs. */
static struct table_slot *find(const struct table *table, struct span key, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct table_slot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->key || (slot->hash == hash && span_equal((struct span){slot->key, slot->length}, key)))
            return slot;
    }
}

bool table_reserve(struct table *table, size_t count)
{
    if (count <= table->capacity / 4 * 3)
        return true;
    struct table larger = {.capacity = 16, .count = table->count};
    while (count > larger.capacity / 4 * 3)
        larger.capacity *= 2;
    larger.slots = memory_new(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++) {
        const struct table_slot *slot = &table->slots[i];
        if (slot->key)
            *find(&larger, (struct span){slot->key, slot->length}, slot->hash) = *slot;
    }
    free(table->slots);
    *table = larger;
    return true;
}

size_t table_get(const struct table *table, struct span key)
{
    if (!table->count)
        return NOT_FOUND;
    const struct table_slot *slot = find(table, key, (uint32_t)table_hash(key));
    return slot->key ? slot->value : NOT_FOUND;
}

bool table_has(const struct table *table, struct span key)
{
    return table->count && find(table, key, (uint32_t)table_hash(key))->key;
}

size_t *table_at(struct table *table, struct span key)
{
    if (!table_reserve(table, table->count + 1))
        return NULL;
    const uint32_t hash = (uint32_t)table_hash(key);
    struct table_slot *slot = find(table, key, hash);
    if (!slot->key) {
        *slot = (struct table_slot){key.length ? key.start : "", (uint32_t)key.length, hash, NOT_FOUND};
        table->count++;
    }
    return &slot->value;
}

void table_put(struct table *table, struct span key, size_t value)
{
    size_t *stored = table_at(table, key);
    if (stored)
        *stored = value;
}

void table_free(struct table *table)
{
    free(table->slots);
    *table = (struct table){0};
}
