#include "log/unflatten.h"

#include "base/stamp.h"

enum {
    STAMP_LENGTH = sizeof "2025-03-04T10:11:12.1234567Z" - 1,
    LOOKAHEAD = STAMP_LENGTH + 8,
    TITLE_LINES = 20, /* how far down the first stamped line may be */
};

static bool starts_with_stamp(struct span text)
{
    span_skip(&text, "\xEF\xBB\xBF");
    if (span_at(text, STAMP_LENGTH - 1) != 'Z')
        return false;
    const size_t length = text.length;
    double seconds = 0;
    return stamp_take(&text, &seconds) && length - text.length == STAMP_LENGTH &&
           (!text.length || span_starts_among(text, " \r\n"));
}

static void inspect(struct unflatten *state, size_t at)
{
    const struct span rest = span_from(buffer_span(&state->text), at);
    const char byte = rest.start[0];
    if (state->state == UNFLATTEN_SEEKING) {
        if (!state->within_line && starts_with_stamp(rest))
            state->state = UNFLATTEN_FIRST_LINE;
        else if (byte == '\n' && ++state->lines == TITLE_LINES)
            state->state = UNFLATTEN_NOT_FLAT;
        state->within_line = byte != '\n';
    } else if (byte == ' ' && starts_with_stamp(span_from(rest, 1))) {
        state->text.bytes[at] = '\n';
        state->state = UNFLATTEN_FLAT;
    } else if (byte == '\n' && state->state == UNFLATTEN_FIRST_LINE) {
        state->state = UNFLATTEN_NOT_FLAT;
    }
}

/* The next offset before `end` that could change anything. */
static size_t next_of_interest(const struct unflatten *state, size_t at, size_t end)
{
    const struct span rest = span_from(span_head(buffer_span(&state->text), end), at);
    if (state->state == UNFLATTEN_FLAT)
        return at + span_head(rest, span_find_byte(rest, ' ')).length;
    if (state->state == UNFLATTEN_SEEKING && state->within_line)
        return at + span_head(rest, span_find_byte(rest, '\n')).length;
    return at;
}

/* What follows may be the start of a stamp. A whole line is never held back. */
static size_t end_of_certain(struct span text)
{
    const size_t tail = text.length > LOOKAHEAD ? text.length - LOOKAHEAD : 0;
    const size_t newline = span_find_last_byte(span_from(text, tail), '\n');
    return newline == NOT_FOUND ? tail : tail + newline + 1;
}

struct span unflatten(struct unflatten *state, struct span text, bool last)
{
    if (state->state == UNFLATTEN_NOT_FLAT)
        return text;
    if (state->given) {
        state->text.length -= state->given;
        memmove(state->text.bytes, state->text.bytes + state->given, state->text.length);
    }
    buffer_add(&state->text, text);

    const size_t length = state->text.length;
    const size_t end = last ? length : end_of_certain(buffer_span(&state->text));
    for (size_t at = 0; state->state != UNFLATTEN_NOT_FLAT && (at = next_of_interest(state, at, end)) < end; at++)
        inspect(state, at);
    state->given = state->state == UNFLATTEN_NOT_FLAT ? length : end;
    return span_head(buffer_span(&state->text), state->given);
}

void unflatten_free(struct unflatten *state)
{
    buffer_free(&state->text);
}
