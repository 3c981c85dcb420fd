#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>

static _Thread_local size_t failures;

void *memory_new(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size);
    if (!items)
        memory_note_failure();
    return items;
}

void *memory_resize(void *items, size_t count, size_t size)
{
    void *moved = count <= SIZE_MAX / size ? realloc(items, (count ? count : 1) * size) : NULL;
    if (!moved)
        memory_note_failure();
    return moved;
}

void *memory_grow(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    const size_t wanted = count + count / 2 + 8;
    void *moved = memory_resize(items, wanted, size);
    if (moved)
        *capacity = wanted;
    return moved;
}

void memory_note_failure(void)
{
    failures++;
}

size_t memory_failures(void)
{
    return failures;
}
