#include "write/terminal.h"

#include "base/utf8.h"
#include "base/width.h"

static const char ellipsis[] = "\u2026";

/* One character as it will be shown. */
struct glyph {
    struct span bytes;
    uint32_t code;
    size_t columns;
    bool spelled;
};

/* Unicode's White_Space, which a CI runner trims before it looks for a command. */
static bool is_white_space(uint32_t code)
{
    return (code >= '\t' && code <= '\r') || code == ' ' || code == 0x85 || code == 0xA0 || code == 0x1680 ||
           (code >= 0x2000 && code <= 0x200A) || code == 0x2028 || code == 0x2029 || code == 0x202F || code == 0x205F ||
           code == 0x3000;
}

/* U+2028 to U+202E and U+2066 to U+2069 break a line or reorder the rest of it. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* Follows the line, and says whether this character would complete a command. */
static bool completes_command(struct command_guard *guard, const struct glyph *glyph)
{
    const uint32_t code = glyph->code;
    if (!glyph->columns)
        return false;
    const bool completes =
        (code == ':' && guard->opening == OPENING_COLON) || (code == '[' && guard->hashes == HASHES_TWO);
    if (guard->opening != OPENING_BLANK)
        guard->opening = OPENING_PAST;
    else if (!is_white_space(code))
        guard->opening = code == ':' ? OPENING_COLON : OPENING_PAST;
    if (code == '#')
        guard->hashes = guard->hashes == HASHES_NONE ? HASHES_ONE : HASHES_TWO;
    else if (guard->hashes != HASHES_TWO || code > 'z' || !is_letter((char)code))
        guard->hashes = HASHES_NONE;
    return completes;
}

/* `text` is not empty. */
static struct glyph take_glyph(struct span *text, struct command_guard *guard)
{
    const struct span before = *text;
    struct glyph glyph = {.code = utf8_take(text)};
    glyph.bytes = glyph.code == 0xFFFD ? span_of("\xEF\xBF\xBD") : span_head(before, before.length - text->length);
    if (glyph.code == '\n' || glyph.code == '\r' || glyph.code == '\t')
        glyph = (struct glyph){.bytes = span_of(" "), .code = ' '};
    glyph.columns = character_columns(glyph.code);
    glyph.spelled = completes_command(guard, &glyph) || is_control(glyph.code);
    if (glyph.spelled)
        glyph.columns = glyph.code > 0xFF ? strlen("\\u2028") : strlen("\\x1b");
    return glyph;
}

static size_t measure(struct span text, struct command_guard guard)
{
    size_t columns = 0;
    while (text.length)
        columns += take_glyph(&text, &guard).columns;
    return columns;
}

/* How many bytes at the start are one column each, and leave the guard as it is. */
static size_t ordinary_length(struct span text, const struct command_guard *guard)
{
    size_t length = 0;
    if (guard->opening == OPENING_PAST && guard->hashes == HASHES_NONE)
        while (length < text.length && text.start[length] >= ' ' && text.start[length] <= '~' &&
               text.start[length] != '#')
            length++;
    return length;
}

/* Moves whole characters from *text to `out`, as many as fit, and returns the columns they took. */
static size_t add_fitting(struct buffer *out, struct span *text, struct command_guard *guard, size_t columns)
{
    size_t used = 0;
    while (text->length) {
        const struct span ordinary = span_head(*text, ordinary_length(span_head(*text, columns - used), guard));
        buffer_add(out, ordinary);
        used += ordinary.length;
        *text = span_from(*text, ordinary.length);
        if (!text->length)
            break;
        struct span rest = *text;
        const struct glyph glyph = take_glyph(&rest, guard);
        if (glyph.columns > columns - used)
            break;
        if (!glyph.spelled)
            buffer_add(out, glyph.bytes);
        else
            buffer_format(out, glyph.code > 0xFF ? "\\u%04x" : "\\x%02x", (unsigned)glyph.code);
        used += glyph.columns;
        *text = rest;
    }
    return used;
}

/* Past an ellipsis nothing can continue a command. */
static const struct command_guard after_cut = {.opening = OPENING_PAST};

/* The longest end of `text` that is sure to fit. */
static struct span tail_within(struct span text, size_t columns)
{
    struct command_guard guard = after_cut;
    for (size_t left = measure(text, guard); left > columns;)
        left -= take_glyph(&text, &guard).columns;
    return text;
}

static void add_cut(struct terminal *terminal, enum tint tint, struct span text, size_t columns, size_t tail)
{
    static const char *const codes[] = {[TINT_BOLD] = "1",   [TINT_DIM] = "2",     [TINT_RED] = "31",
                                        [TINT_GREEN] = "32", [TINT_YELLOW] = "33", [TINT_CYAN] = "36"};
    struct buffer *out = &terminal->writer->text;
    if (!text.length || !columns)
        return;
    const bool tinted = tint != TINT_NONE && terminal->writer->options->color;
    if (tinted)
        buffer_format(out, "\033[%sm", codes[tint]);
    if (columns == ANY_WIDTH || measure(text, terminal->guard) <= columns) {
        terminal->column += add_fitting(out, &text, &terminal->guard, columns);
    } else {
        const size_t used = add_fitting(out, &text, &terminal->guard, columns - 1 - tail) + 1;
        buffer_add_text(out, ellipsis);
        terminal->guard = after_cut;
        text = tail ? tail_within(text, columns - used) : NO_SPAN;
        terminal->column += used + add_fitting(out, &text, &terminal->guard, columns - used);
    }
    if (tinted)
        buffer_add_text(out, "\033[0m");
}

void terminal_add(struct terminal *terminal, enum tint tint, const char *text)
{
    add_cut(terminal, tint, span_of(text), terminal_room(terminal, 0), 0);
}

void terminal_add_within(struct terminal *terminal, enum tint tint, const char *text, size_t columns)
{
    const size_t room = terminal_room(terminal, 0);
    if (columns > room)
        columns = room;
    add_cut(terminal, tint, span_of(text), columns, columns / 3 * 2);
}

/* The longest start of `text` that fits on the line, ending before a blank unless that wastes half of it. */
static struct span head_to_wrap(const struct terminal *terminal, struct span text)
{
    struct command_guard guard = terminal->guard;
    size_t room = terminal_room(terminal, 0);
    for (struct span rest = text; rest.length;) {
        const size_t length = text.length - rest.length;
        const size_t columns = take_glyph(&rest, &guard).columns;
        if (columns > room) {
            const size_t blank = span_find_last_byte(span_head(text, length + 1), ' ');
            return span_head(text, blank != NOT_FOUND && blank >= length / 2 ? blank : length);
        }
        room -= columns;
    }
    return text;
}

void terminal_add_wrapped(struct terminal *terminal, enum tint tint, const char *text, size_t indent, size_t lines)
{
    struct span rest = span_of(text);
    for (; lines > 1; lines--) {
        const struct span head = head_to_wrap(terminal, rest);
        if (head.length == rest.length || (!head.length && terminal->column <= indent))
            break;
        add_cut(terminal, tint, head, ANY_WIDTH, 0);
        rest = span_trim_start(span_from(rest, head.length));
        if (!rest.length)
            break;
        terminal_end_line(terminal);
        terminal_pad(terminal, indent);
    }
    add_cut(terminal, tint, rest, terminal_room(terminal, 0), 0);
}

void terminal_pad(struct terminal *terminal, size_t column)
{
    while (terminal->column < column && terminal_room(terminal, 0))
        terminal->column += add_fitting(&terminal->writer->text, &(struct span){" ", 1}, &terminal->guard, 1);
}

size_t terminal_room(const struct terminal *terminal, size_t reserved)
{
    const size_t width = terminal->writer->options->width;
    if (!width)
        return ANY_WIDTH;
    return width > terminal->column + reserved ? width - terminal->column - reserved : 0;
}

void terminal_end_line(struct terminal *terminal)
{
    buffer_add_byte(&terminal->writer->text, '\n');
    writer_drain(terminal->writer);
    *terminal = (struct terminal){.writer = terminal->writer};
}

size_t terminal_columns(const char *text)
{
    return measure(span_of(text), after_cut);
}

void terminal_add_plain(struct buffer *out, struct span text)
{
    add_fitting(out, &text, &(struct command_guard){0}, ANY_WIDTH);
}
