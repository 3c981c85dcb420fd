/* The lines of one stream that are held until their runs are read, each with its shape. An index stays valid when
 * earlier lines are released. A zeroed store is empty. */
#ifndef SHAPES_LINES_H
#define SHAPES_LINES_H

#include "log/line.h"
#include "shapes/shape.h"

/* A line of the log is held in pieces where a runner's text and a test's output share it. */
struct held_line {
    const struct shape *shape; /* or NULL */
    double time;               /* see line_clock */
    double wall;
    uint32_t number; /* in the log */
    uint32_t offset; /* of its text */
    uint32_t length;
    uint32_t owner; /* the innermost whole run that it is part of; 0 if none has closed */
    uint8_t table;  /* of its shape */
    uint8_t role;   /* enum role, once its run is read */
    bool is_early : 1;
    bool continues : 1;      /* it is a further piece of the line before */
    bool is_behind_text : 1; /* its shape is no sign, since other text stands before it */
    bool looks_wrapped : 1;  /* that text looks like an envelope */
    bool was_in_run : 1;     /* a run was open, so no prefix was looked for */
    bool has_failed : 1;     /* see SHAPE_FAILED */
    bool is_unfinished : 1;  /* see struct line */
    bool may_be_cut : 1;
};

enum { BLOCK_LINES = 256 };

struct line_block {
    struct held_line lines[BLOCK_LINES];
    struct buffer text;
};

struct lines {
    struct line_block **blocks; /* NULL where one was released */
    size_t block_count;
    size_t block_capacity;
    size_t count;
    size_t bytes; /* held, with their records */
};

static inline bool lines_have(const struct lines *lines, size_t index)
{
    return index < lines->count && lines->blocks[index / BLOCK_LINES];
}

static inline struct held_line *lines_at(const struct lines *lines, size_t index)
{
    return &lines->blocks[index / BLOCK_LINES]->lines[index % BLOCK_LINES];
}

/* Good until a line is added. */
static inline struct span lines_text(const struct lines *lines, size_t index)
{
    const struct held_line *line = lines_at(lines, index);
    return line->length ? (struct span){lines->blocks[index / BLOCK_LINES]->text.bytes + line->offset, line->length}
                        : NO_SPAN;
}

static inline enum sign line_sign(const struct held_line *line)
{
    return line->shape && !line->is_behind_text ? line->shape->sign : SIGN_NONE;
}

static inline bool line_has_trait(const struct held_line *line, unsigned trait)
{
    return line->shape && !line->is_behind_text && line->shape->traits & trait;
}

/* False when memory runs out. */
bool lines_add(struct lines *lines, const struct held_line *line, struct span text);

/* Drops the lines from `count` on. */
void lines_truncate(struct lines *lines, size_t count);

/* Releases the whole block that the line is in. */
void lines_release_block(struct lines *lines, size_t index);

void lines_free(struct lines *lines);

#endif
