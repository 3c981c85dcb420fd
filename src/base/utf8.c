#include "base/utf8.h"

/* Removes a character, or the longest start of one, as table 3-7 of the Unicode standard has them. */
static bool take_character(struct span *text, uint32_t *code)
{
    const unsigned lead = (unsigned char)text->start[0];
    const size_t wanted = lead < 0xC2 || lead > 0xF4 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    *code = wanted == 1 ? lead : lead & (0x7FU >> wanted);
    size_t length = 1;
    for (; length < wanted; length++, least = 0x80, most = 0xBF) {
        const unsigned byte = (unsigned char)span_at(*text, length);
        if (byte < least || byte > most)
            break;
        *code = *code << 6 | (byte & 0x3F);
    }
    *text = span_from(*text, length);
    return lead < 0x80 || (wanted > 1 && length == wanted);
}

uint32_t utf8_take(struct span *text)
{
    uint32_t code = 0;
    return take_character(text, &code) ? code : 0xFFFD;
}

static bool is_ascii(struct span bytes)
{
    uint64_t all = 0;
    if (bytes.length < sizeof all) {
        for (size_t i = 0; i < bytes.length; i++)
            all |= (unsigned char)bytes.start[i];
    } else {
        /* The last word overlaps the one before it. */
        memcpy(&all, bytes.start + bytes.length - sizeof all, sizeof all);
        for (size_t at = 0; at + sizeof all < bytes.length; at += sizeof all) {
            uint64_t word = 0;
            memcpy(&word, bytes.start + at, sizeof word);
            all |= word;
        }
    }
    return !(all & UINT64_C(0x8080808080808080));
}

bool utf8_is_valid(struct span bytes)
{
    if (is_ascii(bytes))
        return true;
    for (uint32_t code = 0; bytes.length;)
        if (!take_character(&bytes, &code))
            return false;
    return true;
}

void utf8_add_repaired(struct buffer *buffer, struct span bytes)
{
    for (uint32_t code = 0; bytes.length;) {
        const struct span before = bytes;
        const bool is_character = take_character(&bytes, &code);
        buffer_add(buffer, is_character ? span_head(before, before.length - bytes.length) : span_of("\xEF\xBF\xBD"));
    }
}
