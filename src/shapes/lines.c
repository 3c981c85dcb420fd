#include "shapes/lines.h"

#include "base/memory.h"

#include <stdlib.h>

static struct line_block *last_block(struct lines *lines)
{
    if (lines->count / BLOCK_LINES < lines->block_count)
        return lines->blocks[lines->count / BLOCK_LINES];
    struct line_block **blocks =
        memory_grow(lines->blocks, lines->block_count, &lines->block_capacity, sizeof(struct line_block *));
    struct line_block *block = blocks ? memory_resize(NULL, 1, sizeof *block) : NULL;
    lines->blocks = blocks ? blocks : lines->blocks;
    if (block) {
        block->text = (struct buffer){0};
        blocks[lines->block_count++] = block;
    }
    return block;
}

bool lines_add(struct lines *lines, const struct held_line *line, struct span text)
{
    struct line_block *block = last_block(lines);
    if (!block)
        return false;
    struct held_line *held = &block->lines[lines->count % BLOCK_LINES];
    *held = *line;
    held->offset = (uint32_t)block->text.length;
    buffer_add(&block->text, text);
    held->length = (uint32_t)block->text.length - held->offset;
    lines->bytes += held->length + sizeof *held;
    lines->count++;
    return true;
}

/* The blocks stay for the lines to come. */
void lines_truncate(struct lines *lines, size_t count)
{
    while (lines->count > count) {
        const struct held_line *line = lines_at(lines, --lines->count);
        lines->blocks[lines->count / BLOCK_LINES]->text.length = line->offset;
        lines->bytes -= line->length + sizeof *line;
    }
}

void lines_release_block(struct lines *lines, size_t index)
{
    struct line_block **block = &lines->blocks[index / BLOCK_LINES];
    if (!*block)
        return;
    lines->bytes -= (*block)->text.length + sizeof((*block)->lines);
    buffer_free(&(*block)->text);
    free(*block);
    *block = NULL;
}

void lines_free(struct lines *lines)
{
    for (size_t i = 0; i < lines->block_count; i++)
        lines_release_block(lines, i * BLOCK_LINES);
    free(lines->blocks);
    *lines = (struct lines){0};
}
