#include "log/stream.h"

#include "base/memory.h"

#include <stdlib.h>

enum { STREAMS_BEFORE_SWEEP = 4096, LONGEST_REASON = 500, MOST_PREFIXES = 128 };

static void free_parts(struct stream *stream)
{
    buffer_free(&stream->last_line);
    buffer_free(&stream->name);
    buffer_free(&stream->noted.words);
    buffer_free(&stream->waiting_end.words);
    free(stream->waiting);
    free(stream->prefixes);
}

static void free_stream(struct stream_tree *tree, struct stream *stream, const struct stream_end *end)
{
    stream_end(tree, stream, end);
    if (stream->parent->prefixed_run == stream)
        stream->parent->prefixed_run = NULL;
    free_parts(stream);
    free(stream);
}

struct stream *stream_find_child(struct stream_tree *tree, const struct stream *parent, const char *system,
                                 struct span name)
{
    buffer_set(&tree->name, name);
    buffer_add_text(&tree->name, system);
    const size_t index = table_get(&parent->by_name, buffer_span(&tree->name));
    return index == NOT_FOUND ? NULL : parent->children[index];
}

struct stream *stream_child(struct stream_tree *tree, struct stream *parent, const char *system, struct span name,
                            size_t env_length)
{
    struct stream *child = stream_find_child(tree, parent, system, name);
    if (child)
        return child;
    struct stream **children =
        memory_grow(parent->children, parent->child_count, &parent->child_capacity, sizeof(struct stream *));
    if (!children)
        return NULL;
    parent->children = children;
    child = memory_new(1, sizeof *child);
    if (!child)
        return NULL;
    buffer_set(&child->name, buffer_span(&tree->name));
    child->env = env_length ? span_head(buffer_span(&child->name), env_length) : parent->env;
    child->parent = parent;
    table_put(&parent->by_name, buffer_span(&child->name), parent->child_count);
    children[parent->child_count++] = child;
    tree->made++;
    return child;
}

void stream_add_prefix(struct stream *stream, const struct prefix *prefix)
{
    if (stream->prefix_count < MOST_PREFIXES) {
        struct prefix *prefixes =
            memory_grow(stream->prefixes, stream->prefix_count, &stream->prefix_capacity, sizeof *prefixes);
        if (!prefixes)
            return;
        stream->prefixes = prefixes;
        stream->prefix_count++;
    }
    stream->prefixes[stream->prefixes_learned++ % MOST_PREFIXES] = *prefix;
}

static void set_activity(struct stream *stream, enum activity activity)
{
    const bool is_busy = activity != ACTIVITY_IDLE;
    if (is_busy != (stream->activity != ACTIVITY_IDLE)) {
        for (struct stream *above = stream; above; above = above->parent)
            above->busy_count = is_busy ? above->busy_count + 1 : above->busy_count - 1;
        stream->was_busy = stream->shows_builds = true;
    }
    stream->activity = activity;
}

void stream_deliver(struct stream_tree *tree, struct stream *stream, const struct line *line)
{
    if (!stream->reader)
        stream->reader = tree->sink->open(tree->sink->user, stream->env.length ? stream->env : NO_SPAN);
    if (stream->reader)
        set_activity(stream, tree->sink->read(stream->reader, line));
    tree->latest = stream;
}

static void note(struct noted_end *noted, const struct stream_end *end)
{
    if (end->kind <= noted->end.kind)
        return;
    buffer_set(&noted->words, span_head_utf8(end->reason, LONGEST_REASON));
    noted->end = (struct stream_end){end->kind, buffer_span(&noted->words), end->line,
                                     end->lacks_lines || noted->end.lacks_lines};
}

void stream_note_end(struct stream *stream, const struct stream_end *end)
{
    note(&stream->noted, end);
}

static const struct stream_end *graver(const struct stream_end *end, const struct noted_end *noted)
{
    return noted->end.kind > end->kind ? &noted->end : end;
}

void stream_close_waiting(struct stream_tree *tree, struct stream *stream, const struct stream_end *end)
{
    for (size_t i = 0; i < stream->waiting_count; i++)
        tree->sink->close(stream->waiting[i], graver(end, &stream->waiting_end));
    stream->waiting_count = 0;
    stream->waiting_end.end = QUIET_END;
}

void stream_end(struct stream_tree *tree, struct stream *stream, const struct stream_end *end)
{
    struct stream_end own = stream->in_later_step ? QUIET_END : *graver(end, &stream->noted);
    own.lacks_lines |= stream->noted.end.lacks_lines;
    stream_close_waiting(tree, stream, &QUIET_END);
    if (stream->reader)
        tree->sink->close(stream->reader, &own);
    for (size_t i = 0; i < stream->child_count; i++)
        free_stream(tree, stream->children[i], &own);
    free(stream->children);
    stream->children = NULL;
    stream->child_count = stream->child_capacity = 0;
    table_free(&stream->by_name);

    stream->reader = NULL;
    set_activity(stream, ACTIVITY_IDLE);
    stream->echo = ECHO_NONE;
    stream->noted.end = QUIET_END;
    stream->was_busy = stream->paused = stream->in_later_step = stream->noted.is_certain = false;
    tree->latest = NULL;
}

/* A reader whose own stream has an end noted needs no other. */
static void gather_readers(struct stream *holder, struct stream *stream)
{
    if (stream->in_later_step || (stream != holder && stream->noted.end.kind != END_QUIET))
        return;
    void **waiting = memory_grow(holder->waiting, holder->waiting_count, &holder->waiting_capacity, sizeof(void *));
    if (!waiting)
        return;
    holder->waiting = waiting;
    if (stream->reader)
        waiting[holder->waiting_count++] = stream->reader;
    stream->reader = NULL;
    for (size_t i = 0; i < stream->child_count; i++)
        gather_readers(holder, stream->children[i]);
}

void stream_end_untold(struct stream_tree *tree, struct stream *stream)
{
    stream_close_waiting(tree, stream, &QUIET_END);
    gather_readers(stream, stream);
    const size_t count = stream->waiting_count;
    const struct stream_end noted = stream->noted.end;
    stream->waiting_count = 0; /* or they would be closed now */
    stream_end(tree, stream, &QUIET_END);
    stream->waiting_count = count;
    note(&stream->waiting_end, &noted);
}

static void sweep_children(struct stream_tree *tree, struct stream *parent)
{
    table_free(&parent->by_name);
    size_t kept = 0;
    for (size_t i = 0; i < parent->child_count; i++) {
        struct stream *child = parent->children[i];
        sweep_children(tree, child);
        if (child->was_busy || child->child_count || child->waiting_count) {
            table_put(&parent->by_name, buffer_span(&child->name), kept);
            parent->children[kept++] = child;
        } else {
            free_stream(tree, child, &QUIET_END);
        }
    }
    parent->child_count = kept;
    tree->survived += kept;
}

void stream_tree_sweep(struct stream_tree *tree)
{
    if (tree->made < STREAMS_BEFORE_SWEEP + tree->survived)
        return;
    tree->made = tree->survived = 0;
    sweep_children(tree, &tree->root);
}

void stream_tree_free(struct stream_tree *tree)
{
    stream_end(tree, &tree->root, &QUIET_END);
    free_parts(&tree->root);
    buffer_free(&tree->name);
}
