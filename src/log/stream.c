#include "log/stream.h"

#include "base/memory.h"

#include <stdlib.h>

enum { STREAMS_BEFORE_SWEEP = 4096 };

static void free_stream(struct stream_tree *tree, struct stream *stream)
{
    stream_end(tree, stream);
    buffer_free(&stream->last_line);
    buffer_free(&stream->name);
    free(stream);
}

struct stream *stream_child(struct stream_tree *tree, struct stream *parent, struct span name)
{
    const size_t index = table_get(&parent->by_name, name);
    if (index != NOT_FOUND)
        return parent->children[index];
    struct stream **children =
        memory_grow(parent->children, parent->child_count, &parent->child_capacity, sizeof(struct stream *));
    if (!children)
        return NULL;
    parent->children = children;
    struct stream *child = memory_new(1, sizeof *child);
    if (!child)
        return NULL;
    buffer_set(&child->name, name);
    table_put(&parent->by_name, buffer_span(&child->name), parent->child_count);
    children[parent->child_count++] = child;
    tree->made++;
    return child;
}

void stream_deliver(struct stream_tree *tree, struct stream *stream, const struct line *line)
{
    if (!stream->reader)
        stream->reader = tree->sink->open(tree->sink->user, NO_SPAN);
    if (stream->reader)
        stream->activity = tree->sink->read(stream->reader, line);
    stream->was_busy |= stream->activity != ACTIVITY_IDLE;
}

void stream_end(struct stream_tree *tree, struct stream *stream)
{
    if (stream->reader)
        tree->sink->close(stream->reader, &(struct stream_end){END_QUIET, NO_SPAN, 0});
    stream->reader = NULL;
    stream->activity = ACTIVITY_IDLE;
    stream->echo = ECHO_NONE;
    stream->was_busy = stream->paused = false;
    for (size_t i = 0; i < stream->child_count; i++)
        free_stream(tree, stream->children[i]);
    free(stream->children);
    stream->children = NULL;
    stream->child_count = stream->child_capacity = 0;
    table_free(&stream->by_name);
}

static void sweep_children(struct stream_tree *tree, struct stream *parent)
{
    table_free(&parent->by_name);
    size_t kept = 0;
    for (size_t i = 0; i < parent->child_count; i++) {
        struct stream *child = parent->children[i];
        sweep_children(tree, child);
        if (child->was_busy || child->child_count) {
            table_put(&parent->by_name, buffer_span(&child->name), kept);
            parent->children[kept++] = child;
        } else {
            free_stream(tree, child);
        }
    }
    parent->child_count = kept;
    tree->survived += kept;
}

bool stream_tree_sweep(struct stream_tree *tree)
{
    if (tree->made < STREAMS_BEFORE_SWEEP + tree->survived)
        return false;
    tree->made = tree->survived = 0;
    sweep_children(tree, &tree->root);
    return true;
}

void stream_tree_free(struct stream_tree *tree)
{
    stream_end(tree, &tree->root);
    buffer_free(&tree->root.last_line);
}
