#include "write/xml.h"

#include "base/clip.h"
#include "base/memory.h"

/* Readers refuse a text node or attribute of 10,000,000 bytes, and filtering can make text four times as long. */
enum { LONGEST_TEXT = 2000000 };

enum { BLOCK = 16, MOST_GATHERED = 3000 };

/* Always claims success, or libxml2 would print; the writer remembers what went wrong. */
static int receive(void *user, const char *bytes, int length)
{
    struct writer *writer = user;
    buffer_add(&writer->text, (struct span){bytes, (size_t)length});
    writer_drain(writer);
    return length;
}

/* Since the output cannot fail, only memory can. */
static void check(struct xml *xml, int result)
{
    if (result >= 0)
        return;
    memory_note_failure();
    xmlFreeTextWriter(xml->document);
    xml->document = NULL;
}

void xml_open(struct xml *xml, struct writer *writer)
{
    *xml = (struct xml){.writer = writer};
    xmlOutputBufferPtr output = xmlOutputBufferCreateIO(receive, NULL, writer, NULL);
    xml->document = output ? xmlNewTextWriter(output) : NULL;
    if (!xml->document) {
        xmlOutputBufferClose(output);
        memory_note_failure();
        return;
    }
    xmlTextWriterSetIndent(xml->document, 1);
    check(xml, xmlTextWriterStartDocument(xml->document, NULL, "UTF-8", NULL));
}

/* With a fixed length and no branch, this compiles to a few vector instructions. */
static inline bool is_plain_block(const char *block)
{
    unsigned char odd = 0;
    for (size_t i = 0; i < BLOCK; i++) {
        const unsigned char byte = (unsigned char)block[i];
        odd |= (unsigned char)((byte < ' ') | (byte > '~') | (byte == '"') | (byte == '&') | (byte == '<') |
                               (byte == '>'));
    }
    return !odd;
}

bool xml_is_plain(struct span text)
{
    if (!text.length)
        return true;
    if (text.length < BLOCK) {
        char padded[BLOCK];
        return is_plain_block(memcpy(memset(padded, ' ', BLOCK), text.start, text.length));
    }
    /* The last block overlaps the one before it. */
    const size_t last = text.length - BLOCK;
    bool is_plain = text.length <= LONGEST_TEXT && is_plain_block(text.start + last);
    for (size_t at = 0; is_plain && at < last; at += BLOCK)
        is_plain = is_plain_block(text.start + at);
    return is_plain;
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

/* Illegal characters become visible text, spelled as pytest spells them. */
static const xmlChar *filtered(struct xml *xml, const char *text)
{
    struct span rest = span_of(text);
    if (xml_is_plain(rest))
        return (const xmlChar *)text;

    struct clip clip = {.limit = LONGEST_TEXT};
    if (rest.length > LONGEST_TEXT) {
        clip_add(&clip, rest);
        rest = clip_take(&clip);
    }
    xml->scratch.length = 0;
    size_t done = 0;
    for (size_t at = 0; at < rest.length; at++) {
        unsigned code = 0;
        const size_t length = illegal_length(span_from(rest, at), &code);
        if (length) {
            buffer_add(&xml->scratch, span_from(span_head(rest, at), done));
            buffer_format(&xml->scratch, "#x%02X", code);
            done = at + length;
        }
    }
    buffer_add(&xml->scratch, span_from(rest, done));
    clip_free(&clip);
    return (const xmlChar *)buffer_text(&xml->scratch);
}

size_t xml_escaped_size(char byte)
{
    const unsigned char code = (unsigned char)byte;
    if (code == 0xEF || code == 0xC2)
        return sizeof "#xFFFE" - 3;
    return code < 0x20 || code == 0x7F || strchr("<>&\"'", byte) ? sizeof "&quot;" - 1 : 1;
}

/* Passes on the markup that has gathered. False if the document has failed. */
static bool is_ready(struct xml *xml)
{
    const struct span markup = buffer_span(&xml->markup);
    if (xml->document && markup.length)
        check(xml, xmlTextWriterWriteRawLen(xml->document, (const xmlChar *)markup.start, (int)markup.length));
    xml->markup.length = 0;
    return xml->document != NULL;
}

void xml_start(struct xml *xml, const char *element)
{
    if (is_ready(xml))
        check(xml, xmlTextWriterStartElement(xml->document, (const xmlChar *)element));
}

static void add_attribute(struct xml *xml, const char *name, const xmlChar *value)
{
    if (is_ready(xml))
        check(xml, xmlTextWriterWriteAttribute(xml->document, (const xmlChar *)name, value));
}

void xml_attribute(struct xml *xml, const char *name, const char *value)
{
    add_attribute(xml, name, filtered(xml, value));
}

void xml_count(struct xml *xml, const char *name, size_t count)
{
    xml->scratch.length = 0;
    buffer_add_count(&xml->scratch, count);
    add_attribute(xml, name, (const xmlChar *)buffer_text(&xml->scratch));
}

void xml_seconds(struct xml *xml, const char *name, double seconds)
{
    xml->scratch.length = 0;
    buffer_add_decimal(&xml->scratch, seconds, 3, 3);
    add_attribute(xml, name, (const xmlChar *)buffer_text(&xml->scratch));
}

void xml_text(struct xml *xml, const char *text)
{
    if (is_ready(xml))
        check(xml, xmlTextWriterWriteString(xml->document, filtered(xml, text)));
}

struct buffer *xml_markup(struct xml *xml)
{
    if (xml->markup.length >= MOST_GATHERED)
        is_ready(xml);
    return &xml->markup;
}

void xml_end(struct xml *xml)
{
    if (is_ready(xml))
        check(xml, xmlTextWriterEndElement(xml->document));
}

void xml_close(struct xml *xml)
{
    if (is_ready(xml))
        check(xml, xmlTextWriterEndDocument(xml->document));
    xmlFreeTextWriter(xml->document);
    buffer_free(&xml->scratch);
    buffer_free(&xml->markup);
}
