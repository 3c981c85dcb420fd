#include "model/arena.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <stdalign.h>
#include <stdlib.h>

/* Blocks start small, for ten thousand small logs, and double. */
enum { FIRST_BLOCK = 2048, LARGEST_BLOCK = 1 << 20, ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    alignas(ALIGNMENT) char bytes[];
};

static size_t next_block_size(const struct arena *arena, size_t needed)
{
    const size_t doubled = arena->newest ? arena->newest->size * 2 : FIRST_BLOCK;
    const size_t usual = doubled < LARGEST_BLOCK ? doubled : LARGEST_BLOCK;
    return needed > usual ? needed : usual;
}

static char *take(struct arena *arena, size_t size, size_t alignment)
{
    size_t offset = (arena->used + alignment - 1) & ~(alignment - 1);
    if (!arena->newest || offset > arena->newest->size || size > arena->newest->size - offset) {
        const size_t room = next_block_size(arena, size);
        struct arena_block *block = memory_resize(NULL, sizeof *block + room, 1);
        if (!block)
            return NULL;
        block->older = arena->newest;
        block->size = room;
        arena->newest = block;
        if (!arena->oldest)
            arena->oldest = block;
        offset = 0;
    }
    arena->used = offset + size;
    return arena->newest->bytes + offset;
}

void *arena_new(struct arena *arena, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2) {
        memory_note_failure();
        return NULL;
    }
    char *bytes = take(arena, total, ALIGNMENT);
    return bytes ? memset(bytes, 0, total) : NULL;
}

static const char *copy_text(struct arena *arena, struct span text)
{
    char *copy = text.length ? take(arena, text.length + 1, 1) : NULL;
    if (!copy)
        return "";
    copy[text.length] = '\0';
    return memcpy(copy, text.start, text.length);
}

const char *arena_text(struct arena *arena, struct span text)
{
    if (utf8_is_valid(text))
        return copy_text(arena, text);
    struct buffer repaired = {0};
    utf8_add_repaired(&repaired, text);
    const char *copy = copy_text(arena, buffer_span(&repaired));
    buffer_free(&repaired);
    arena->has_repaired_text = true;
    return copy;
}

const char *arena_text_or_null(struct arena *arena, struct span text)
{
    return text.length ? arena_text(arena, text) : NULL;
}

void arena_adopt(struct arena *arena, struct arena *other)
{
    if (!arena->newest) {
        *arena = *other;
    } else if (other->newest) {
        arena->oldest->older = other->newest;
        arena->oldest = other->oldest;
        arena->has_repaired_text |= other->has_repaired_text;
    }
    *other = (struct arena){0};
}

void arena_free(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
    *arena = (struct arena){0};
}
