#include "write/json.h"

#include "write/visible.h"

static void add_escape(struct buffer *out, unsigned char code)
{
    static const char brief[] = {['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    if (code < sizeof brief && brief[code]) {
        buffer_add_byte(out, '\\');
        buffer_add_byte(out, brief[code]);
    } else {
        buffer_format(out, "\\u%04x", code);
    }
}

static inline bool is_plain(const char *text, const unsigned char *at)
{
    if (*at == '[') {
        const size_t index = (size_t)((const char *)at - text);
        return !opens_ci_command((struct span){text, index}, index);
    }
    return *at >= 0x20 && *at != '"' && *at != '\\' && *at != 0x7F && (*at != 0xC2 || at[1] >= 0xA0);
}

void json_add_text(struct buffer *out, const char *text)
{
    if (!text) {
        buffer_add_text(out, "null");
        return;
    }
    buffer_add_byte(out, '"');
    for (const char *const start = text;;) {
        const unsigned char *end = (const unsigned char *)text;
        while (is_plain(start, end))
            end++;
        buffer_add(out, (struct span){text, (size_t)((const char *)end - text)});
        end += *end == 0xC2;
        if (!*end)
            break;
        add_escape(out, *end);
        text = (const char *)end + 1;
    }
    buffer_add_byte(out, '"');
}

void json_add_seconds(struct buffer *out, double seconds)
{
    /* A double holds 15 digits; printing more would not survive being read and written again. */
    if (seconds >= 0)
        buffer_add_decimal(out, seconds, 1, seconds < 1e6 ? 9 : 1);
    else
        buffer_add_text(out, "null");
}

void json_add_line(struct buffer *out, size_t line)
{
    if (line)
        buffer_add_count(out, line);
    else
        buffer_add_text(out, "null");
}
