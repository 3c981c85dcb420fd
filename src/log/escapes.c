#include "log/escapes.h"

static size_t count_in_range(struct span text, size_t from, char low, char high)
{
    while (span_at(text, from) >= low && span_at(text, from) <= high)
        from++;
    return from;
}

/* A string such as a window title runs to BEL or to ESC and a backslash. One that never ends is left as text. */
static size_t string_length(struct span body, const char *escape)
{
    for (size_t i = 1; i < body.length; i++) {
        struct span rest = span_from(body, i);
        if (span_skip(&rest, "\a") || span_skip(&rest, "^G"))
            return body.length - rest.length;
        if (span_skip(&rest, escape))
            return span_skip(&rest, "\\") ? body.length - rest.length : 1;
    }
    return 1;
}

static void read_buildkite_stamp(struct span body, struct line_clock *clock)
{
    double milliseconds = 0;
    const double year_9999 = 253402300799000;
    if (clock->wall < 0 && span_skip(&body, "_bk;t=") && span_take_decimal(&body, &milliseconds) &&
        milliseconds < year_9999)
        *clock = (struct line_clock){milliseconds / 1000, milliseconds / 1000, true};
}

/* How much of `body`, the text after an ESC, belongs to the escape. */
static size_t escape_length(struct span body)
{
    if (span_starts(body, "[8mha:"))
        return span_head(body, span_find_byte(body, '\x1b')).length;
    if (span_starts_among(body, "]_PX^"))
        return string_length(body, "\x1b");
    const bool is_control_sequence = span_starts(body, "[");
    const size_t end = count_in_range(body, is_control_sequence, ' ', is_control_sequence ? '?' : '/');
    return end + (span_at(body, end) >= '0' && span_at(body, end) <= '~');
}

/* The same after "^[", or 0. Regular expressions start that way too, so only colours, erasing and titles count. */
static size_t caret_escape_length(struct span body)
{
    if (span_starts(body, "]") && is_digit(span_at(body, 1))) {
        const size_t length = string_length(body, "^[");
        return length > 1 ? length : 0;
    }
    if (span_starts(body, "(B"))
        return 2;
    if (!span_starts(body, "["))
        return 0;
    const size_t end = 1 + span_count_leading(span_from(body, 1), "0123456789;?");
    return span_starts_among(span_from(body, end), end > 1 ? "mKABCDGHJhl" : "mK") ? end + 1 : 0;
}

/* How many bytes to remove from the start of `text`. */
static size_t hidden_length(struct span text, struct line_clock *clock)
{
    if (span_skip(&text, "\x1b")) {
        read_buildkite_stamp(text, clock);
        return 1 + escape_length(text);
    }
    if (span_skip(&text, "^[")) {
        const size_t length = caret_escape_length(text);
        return length ? 2 + length : 0;
    }
    if (span_starts(text, "\xEF\xBB\xBF"))
        return 3;
    return text.start[0] == '\0';
}

static void restore_spaces(struct buffer *line)
{
    if (span_find_byte(buffer_span(line), ' ') != NOT_FOUND)
        return;
    size_t kept = 0;
    for (struct span rest = buffer_span(line); rest.length; kept++) {
        if (span_skip(&rest, "\xC2\xA0")) {
            line->bytes[kept] = ' ';
        } else {
            line->bytes[kept] = rest.start[0];
            rest = span_from(rest, 1);
        }
    }
    line->length = kept;
}

static void strip(struct buffer *out, struct span text, struct line_clock *clock)
{
    out->length = 0;
    size_t done = 0;
    for (size_t at = 0; at < text.length;) {
        const char byte = text.start[at];
        const bool may_start = byte == '\x1b' || byte == '^' || byte == '\xEF' || byte == '\0';
        const size_t hidden = may_start ? hidden_length(span_from(text, at), clock) : 0;
        if (hidden) {
            buffer_add(out, span_from(span_head(text, at), done));
            done = at + hidden;
        }
        at += hidden ? hidden : 1;
    }
    buffer_add(out, span_from(text, done));
    restore_spaces(out);
}

void escapes_read(void *stage, const struct piece *piece)
{
    struct escapes *escapes = stage;
    if (!piece->has_escapes) {
        piece_pass(&escapes->next, piece);
        return;
    }
    struct piece clean = *piece;
    strip(&escapes->clean, piece->text, &clean.clock);
    clean.text = buffer_span(&escapes->clean);
    clean.has_escapes = false;
    piece_pass(&escapes->next, &clean);
}

void escapes_free(struct escapes *escapes)
{
    buffer_free(&escapes->clean);
}
