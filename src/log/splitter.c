#include "log/splitter.h"

#include "log/escapes.h"

struct splitter splitter_new(struct piece_sink next, enum line_ends ends)
{
    return (struct splitter){.next = next, .ends = ends, .partial.limit = LONGEST_LINE, .number = 1, .clock = NO_CLOCK};
}

/* The offset of the next `byte` from `from` on, or the length. */
static size_t next_byte(struct span text, size_t from, char byte)
{
    const char *found = memchr(text.start + from, byte, text.length - from);
    return found ? (size_t)(found - text.start) : text.length;
}

/* Rare bytes are sought once for many lines: `places` remembers where each stands next. */
static size_t next_escape(struct span text, size_t from, size_t places[sizeof ESCAPE_STARTS])
{
    size_t nearest = text.length;
    for (size_t i = 0; i < sizeof ESCAPE_STARTS; i++) {
        if (places[i] <= from)
            places[i] = next_byte(text, from, ESCAPE_STARTS[i]);
        nearest = places[i] < nearest ? places[i] : nearest;
    }
    return nearest;
}

/* `end` is the byte that ended the piece, or NUL at the end of the log. */
static void end_piece(struct splitter *splitter, struct span text, char end, bool has_escapes)
{
    if (splitter->partial.kept.length || text.length > LONGEST_LINE) {
        clip_add(&splitter->partial, text);
        if (clip_is_cut(&splitter->partial) && !splitter->first_cut)
            splitter->first_cut = splitter->number;
        text = clip_take(&splitter->partial);
        has_escapes = text.length && next_escape(text, 0, (size_t[sizeof ESCAPE_STARTS]){0}) < text.length;
    }
    if (end == '\n')
        splitter->ends = ENDS_LF;
    else if (end == '\r' && splitter->ends == ENDS_CR)
        end = '\n';
    if (text.length || (end && !splitter->after_return)) {
        const struct piece piece = {.text = text,
                                    .number = splitter->number,
                                    .clock = splitter->clock,
                                    .after_return = splitter->after_return,
                                    .before_return = end == '\r' && splitter->saw_bare_newline,
                                    .unfinished = !end,
                                    .has_escapes = has_escapes};
        splitter->saw_bare_newline |= end == '\n';
        piece_pass(&splitter->next, &piece);
    }
    splitter->number += end == '\n';
    splitter->after_return = end == '\r';
}

static void split(struct splitter *splitter, struct span text)
{
    size_t places[sizeof ESCAPE_STARTS] = {0};
    size_t escape = 0;
    size_t newline = 0;
    size_t carriage_return = 0;
    for (size_t at = 0; at < text.length;) {
        if (newline <= at)
            newline = next_byte(text, at, '\n');
        if (carriage_return <= at)
            carriage_return = next_byte(text, at, '\r');
        if (escape <= at)
            escape = next_escape(text, at, places);
        const size_t end = newline < carriage_return ? newline : carriage_return;
        const struct span piece = {text.start + at, end - at};
        if (end == text.length)
            clip_add(&splitter->partial, piece);
        else
            end_piece(splitter, piece, text.start[end], escape < end);
        at = end + 1;
    }
}

static void release_head(struct splitter *splitter, enum line_ends ends)
{
    splitter->ends = ends;
    split(splitter, buffer_span(&splitter->head));
    buffer_free(&splitter->head);
}

void splitter_feed(struct splitter *splitter, struct span text)
{
    if (splitter->ends == ENDS_UNKNOWN) {
        const size_t room = LONGEST_LINE - splitter->head.length;
        if (span_find_byte(span_head(text, room), '\n') != NOT_FOUND)
            release_head(splitter, ENDS_LF);
        else if (text.length >= room)
            release_head(splitter, ENDS_CR);
    }
    if (splitter->ends == ENDS_UNKNOWN)
        buffer_add(&splitter->head, text);
    else
        split(splitter, text);
}

void splitter_finish(struct splitter *splitter)
{
    if (splitter->ends == ENDS_UNKNOWN)
        release_head(splitter, ENDS_CR);
    end_piece(splitter, NO_SPAN, '\0', false);
}

void splitter_free(struct splitter *splitter)
{
    clip_free(&splitter->partial);
    buffer_free(&splitter->head);
}
