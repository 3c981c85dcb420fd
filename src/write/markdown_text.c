#include "write/markdown_text.h"

#include "write/phrases.h"

size_t markdown_most_bytes(const tg_options *options)
{
    return options->max_bytes && options->max_bytes < MARKDOWN_MOST_BYTES ? options->max_bytes
                                                                          : MARKDOWN_MOST_BYTES - 1;
}

const char *markdown_sign(enum tint tint)
{
    return tint == TINT_RED ? "\u274C " : tint == TINT_GREEN ? "\u2705 " : "";
}

static bool is_alphanumeric(char c)
{
    return is_letter(c) || is_digit(c);
}

static bool could_be_markup(struct span text, size_t index)
{
    const char byte = text.start[index];
    const struct span before = span_head(text, index);
    switch (byte) {
    case '_':
        return !is_alphanumeric(span_last(before)) || !is_alphanumeric(span_at(text, index + 1));
    case ':':
        return span_starts(span_from(text, index), "://");
    case '.':
    case ')':
        return span_ends(before, "www") || (is_digit(span_last(before)) && span_at(text, index + 1) == ' ');
    case ' ':
    case '-':
    case '+':
    case '=':
        return index == 0;
    default:
        return strchr("\\`*[]<>&|~#$", byte) != NULL;
    }
}

/* Character references, unlike backslashes, also work inside an HTML block such as a summary element. */
void markdown_add_text(struct buffer *out, const char *text, size_t most)
{
    struct buffer plain = {0};
    const struct span whole = span_of(text);
    terminal_add_plain(&plain, span_head_utf8(whole, most));
    const struct span line = span_head_utf8(buffer_span(&plain), most);
    for (size_t i = 0; i < line.length; i++) {
        if (could_be_markup(line, i))
            buffer_format(out, "&#%d;", line.start[i]);
        else
            buffer_add_byte(out, line.start[i]);
    }
    if (whole.length > most || plain.length > most)
        buffer_add_text(out, "\u2026");
    buffer_free(&plain);
}

void markdown_add_code(struct buffer *out, const char *text, size_t most)
{
    if (!text || !*text)
        return;
    buffer_add_text(out, "<code>");
    markdown_add_text(out, text, most);
    buffer_add_text(out, "</code>");
}

static void add_fence(struct buffer *out, size_t length)
{
    for (size_t i = 0; i < length; i++)
        buffer_add_byte(out, '`');
}

/* cmark-gfm counts no further than 255 backticks in a fence, so a very long row of them is broken up instead. */
enum { MOST_BACKTICKS = 64 };
enum { MOST_LINE_BYTES = 500 };

void markdown_add_block(struct buffer *out, struct span text)
{
    struct buffer body = {0};
    struct buffer plain = {0};
    size_t longest = 2;
    for (struct span line; span_split(&text, '\n', &line);) {
        plain.length = 0;
        terminal_add_plain(&plain, span_head_utf8(line, MOST_LINE_BYTES));
        buffer_add_text(&plain, line.length > MOST_LINE_BYTES ? "\u2026\n" : "\n");
        for (size_t i = 0, row = 0; i < plain.length; i++) {
            row = plain.bytes[i] == '`' ? row + 1 : 0;
            if (row > MOST_BACKTICKS) {
                buffer_add_byte(&body, ' ');
                row = 1;
            }
            longest = row > longest ? row : longest;
            buffer_add_byte(&body, plain.bytes[i]);
        }
    }
    add_fence(out, longest + 1);
    buffer_add_text(out, "text\n");
    buffer_add(out, buffer_span(&body));
    add_fence(out, longest + 1);
    buffer_add_byte(out, '\n');
    buffer_free(&plain);
    buffer_free(&body);
}
