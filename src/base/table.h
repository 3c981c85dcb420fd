/* A hash table from borrowed text to a number, usually an index into the caller's array. A zeroed table is empty.
 * Its hash is seeded anew in each process, so that no log can be made of colliding names; it cannot be iterated, so
 * that no output can depend on the seed. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/span.h"

struct table {
    struct table_slot *slots;
    size_t capacity; /* 0 or a power of two */
    size_t count;
};

/* Makes room for `count` keys in all. */
bool table_reserve(struct table *table, size_t count);

/* The value stored under `key`, or NOT_FOUND. */
size_t table_get(const struct table *table, struct span key);

bool table_has(const struct table *table, struct span key);

/* Where the value under `key` is stored, until the next call; a new key's value is NOT_FOUND. NULL when memory runs
 * out. The text of a new key must outlive the table. */
size_t *table_at(struct table *table, struct span key);

void table_put(struct table *table, struct span key, size_t value);

/* For callers that keep a digest in place of long text. Like the table, it differs from one process to the next. */
uint64_t table_hash(struct span key);

/* Leaves the table empty and usable. */
void table_free(struct table *table);

#endif
