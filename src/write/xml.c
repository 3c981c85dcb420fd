#include "write/xml.h"

#include "base/clip.h"
#include "write/visible.h"

#include <limits.h>

/* Readers refuse a text node or attribute of 10,000,000 bytes, and filtering can make text four times as long. */
enum { LONGEST_TEXT = 2000000 };

enum { BLOCK = 16 };

struct xml xml_open(struct writer *writer)
{
    buffer_add_text(&writer->text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    return (struct xml){writer, 0, XML_AFTER_ELEMENT};
}

typedef unsigned char block __attribute__((vector_size(BLOCK)));

static inline bool is_plain_block(const char *text)
{
    block bytes;
    memcpy(&bytes, text, BLOCK);
    const block odd = (block)((bytes < ' ') | (bytes > '~') | (bytes == '"') | (bytes == '&') | (bytes == '<') |
                              (bytes == '>') | (bytes == '#'));
    uint64_t halves[2];
    memcpy(halves, &odd, BLOCK);
    return !(halves[0] | halves[1]);
}

/* Whether nothing in it has to be escaped, as in most names. */
static bool is_plain(struct span text)
{
    if (text.length < BLOCK) {
        char padded[BLOCK];
        return is_plain_block(memcpy(memset(padded, ' ', BLOCK), text.start, text.length));
    }
    /* The last block overlaps the one before it. */
    const size_t last = text.length - BLOCK;
    bool plain = is_plain_block(text.start + last);
    for (size_t at = 0; plain && at < last; at += BLOCK)
        plain = is_plain_block(text.start + at);
    return plain;
}

/* The length of a character that must not stand in the XML, at the start of `text`, or 0. The C1 controls are legal,
 * but act on a terminal. */
static size_t illegal_length(struct span text, unsigned *code)
{
    *code = (unsigned char)text.start[0];
    if (*code < 0x80)
        return (*code < ' ' && *code != '\n' && *code != '\t' && *code != '\r') || *code == 0x7F;
    if (*code == 0xC2) {
        *code = (unsigned char)span_at(text, 1);
        return *code >= 0x80 && *code < 0xA0 ? 2 : 0;
    }
    *code = span_starts(text, "\xEF\xBF\xBE") ? 0xFFFE : span_starts(text, "\xEF\xBF\xBF") ? 0xFFFF : 0;
    return *code ? 3 : 0;
}

/* NULL for a byte that stands for itself. A reader turns a line break or tab in an attribute into a space. */
static const char *reference_for(char byte, bool in_attribute)
{
    static const char *const references[UCHAR_MAX + 1] = {
        ['<'] = "&lt;",   ['>'] = "&gt;",   ['&'] = "&amp;", ['"'] = "&quot;",
        ['\r'] = "&#13;", ['\n'] = "&#10;", ['\t'] = "&#9;"};
    return in_attribute || (byte != '\n' && byte != '\t') ? references[(unsigned char)byte] : NULL;
}

/* The same text to a reader of XML, but no command to a CI system whose console shows the file. */
static const char *reference_against_command(struct span text, size_t at)
{
    if (text.start[at] == '[')
        return opens_ci_command(text, at) ? "&#91;" : NULL;
    if (text.start[at] != ':' || span_at(text, at + 1) != ':')
        return NULL;
    while (at && (text.start[at - 1] == ' ' || text.start[at - 1] == '\t'))
        at--;
    return at && text.start[at - 1] == '\n' ? "&#58;" : NULL;
}

/* Illegal characters become visible text, spelled as pytest spells them. */
static void add_each_escaped(struct buffer *out, struct span text, bool in_attribute)
{
    size_t done = 0;
    for (size_t at = 0; at < text.length; at++) {
        unsigned code = 0;
        const char *reference = reference_for(text.start[at], in_attribute);
        reference = reference ? reference : reference_against_command(text, at);
        const size_t length = reference ? 1 : illegal_length(span_from(text, at), &code);
        if (!length)
            continue;
        buffer_add(out, span_from(span_head(text, at), done));
        if (reference)
            buffer_add_text(out, reference);
        else
            buffer_format(out, "#x%02X", code);
        done = at + length;
    }
    buffer_add(out, span_from(text, done));
}

static __attribute__((noinline)) void add_cut(struct buffer *out, struct span text, bool in_attribute)
{
    struct clip clip = {.limit = LONGEST_TEXT};
    clip_add(&clip, text);
    add_each_escaped(out, clip_take(&clip), in_attribute);
    clip_free(&clip);
}

void xml_add_escaped(struct buffer *out, struct span text, bool in_attribute)
{
    if (text.length > LONGEST_TEXT)
        add_cut(out, text, in_attribute);
    else if (text.length && is_plain(text))
        buffer_add(out, text);
    else
        add_each_escaped(out, text, in_attribute);
}

size_t xml_escaped_size(char byte)
{
    const unsigned char code = (unsigned char)byte;
    if (code == 0xEF || code == 0xC2)
        return sizeof "#xFFFE" - 3;
    return code < 0x20 || code == 0x7F || strchr("<>&\"'", byte) ? sizeof "&quot;" - 1 : 1;
}
