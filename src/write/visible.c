#include "write/visible.h"

bool opens_ci_command(struct span text, size_t index)
{
    while (index && is_letter(text.start[index - 1]))
        index--;
    return span_ends(span_head(text, index), "##");
}

void visible_add(struct buffer *out, struct span text)
{
    size_t done = 0;
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = (unsigned char)text.start[i];
        const bool is_c1 = byte == 0xC2 && (unsigned char)span_at(text, i + 1) < 0xA0;
        if (byte >= 0x20 && byte != 0x7F && !is_c1 && (byte != '[' || !opens_ci_command(text, i)))
            continue;
        buffer_add(out, span_from(span_head(text, i), done));
        i += is_c1;
        if (byte == '\n' || byte == '\r' || byte == '\t')
            buffer_add_byte(out, ' ');
        else
            buffer_format(out, "\\x%02x", (unsigned char)span_at(text, i));
        done = i + 1;
    }
    buffer_add(out, span_from(text, done));
}
