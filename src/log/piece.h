/* A piece is a line as the splitter found it, envelope and all. Stages pass pieces on, and may hold a few back. */
#ifndef LOG_PIECE_H
#define LOG_PIECE_H

#include "base/buffer.h"
#include "log/line.h"

enum { LONGEST_LINE = 1 << 20 };

struct piece {
    struct span text;
    size_t number;
    struct line_clock clock;
    size_t plain_length; /* so much of its end is known to be plain (see struct anchor); or 0 */
    bool after_return;   /* it follows a lone CR, and so has no envelope of its own */
    bool before_return;  /* a CR ended it, in a log whose lines end in a bare LF */
    bool unfinished;
    bool may_be_cut;
    bool has_escapes; /* false promises that escapes_read would change nothing */
};

/* What the stages share. */
struct piece_context {
    const struct line_sink *sink;
    enum activity activity; /* of the stream that had the latest line */
};

/* Whether a full row ends as a line of code or its underlining does, and no letter is likely to follow on from it. */
static inline bool piece_seems_over(struct span row, struct span next)
{
    const bool opens_call = span_last(row) == '(' && is_word(span_at(row, row.length - 2));
    return (opens_call || span_starts_among(span_from(row, row.length - 1), ")^~")) && is_letter(span_at(next, 0));
}

struct piece_sink {
    void (*read)(void *stage, const struct piece *piece);
    void *stage;
};

static inline void piece_pass(const struct piece_sink *sink, const struct piece *piece)
{
    sink->read(sink->stage, piece);
}

/* Tells --explain of a piece that goes no further. */
static inline void piece_explain(const struct line_sink *sink, const struct piece *piece, enum role role,
                                 const char *rule)
{
    if (sink->explain)
        sink->explain(sink->user, piece->number, piece->text, role, rule);
}

/* A piece that owns its text. A zeroed one is empty. */
struct held_piece {
    struct piece piece;
    struct buffer text;
};

static inline void piece_hold(struct held_piece *held, const struct piece *piece)
{
    buffer_set(&held->text, piece->text);
    held->piece = *piece;
    held->piece.text = buffer_span(&held->text);
}

/* Continues the held text with `text`, which is all or part of `piece`. */
static inline void piece_extend(struct held_piece *held, const struct piece *piece, struct span text)
{
    buffer_add(&held->text, text);
    held->piece.text = buffer_span(&held->text);
    held->piece.clock = piece->clock.early ? held->piece.clock : piece->clock;
    held->piece.before_return = piece->before_return;
    held->piece.unfinished = piece->unfinished;
    held->piece.has_escapes |= piece->has_escapes;
}

#endif
