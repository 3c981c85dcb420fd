#include "formats/xml.h"

#include "base/clip.h"
#include "base/memory.h"

/* Readers refuse a text node or attribute of 10,000,000 bytes, and filtering can make text four times as long. */
enum { LONGEST_TEXT = 2000000 };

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

static bool is_control(unsigned char byte)
{
    return (byte < 0x20 && byte != '\n' && byte != '\t' && byte != '\r') || byte == 0x7F;
}

/* The length of what is fit for XML at the start of `text`. */
static size_t legal_length(struct span text)
{
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = (unsigned char)text.start[i];
        if (byte >= 0x20 && byte < 0x7F)
            continue;
        const struct span rest = span_from(text, i);
        if (is_control(byte) || span_starts(rest, "\xEF\xBF\xBE") || span_starts(rest, "\xEF\xBF\xBF"))
            return i;
    }
    return text.length;
}

/* Illegal characters become visible text, spelled as pytest spells them. */
static const xmlChar *filtered(struct xml *xml, const char *text)
{
    struct span rest = span_of(text);
    if (rest.length <= LONGEST_TEXT && legal_length(rest) == rest.length)
        return (const xmlChar *)text;

    struct clip clip = {.limit = LONGEST_TEXT};
    clip_add(&clip, rest);
    rest = clip_take(&clip);
    xml->scratch.length = 0;
    while (rest.length) {
        const size_t legal = legal_length(rest);
        buffer_add(&xml->scratch, span_head(rest, legal));
        rest = span_from(rest, legal);
        if (span_skip(&rest, "\xEF\xBF\xBE")) {
            buffer_add_text(&xml->scratch, "#xFFFE");
        } else if (span_skip(&rest, "\xEF\xBF\xBF")) {
            buffer_add_text(&xml->scratch, "#xFFFF");
        } else if (rest.length) {
            buffer_format(&xml->scratch, "#x%02X", (unsigned char)rest.start[0]);
            rest = span_from(rest, 1);
        }
    }
    clip_free(&clip);
    return (const xmlChar *)buffer_text(&xml->scratch);
}

size_t xml_escaped_size(char byte)
{
    const unsigned char code = (unsigned char)byte;
    if (code == 0xEF)
        return sizeof "#xFFFE" - 3;
    return code < 0x20 || code == 0x7F || strchr("<>&\"'", byte) ? sizeof "&quot;" - 1 : 1;
}

void xml_start(struct xml *xml, const char *element)
{
    if (xml->document)
        check(xml, xmlTextWriterStartElement(xml->document, (const xmlChar *)element));
}

static void add_attribute(struct xml *xml, const char *name, const xmlChar *value)
{
    if (xml->document)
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
    if (xml->document)
        check(xml, xmlTextWriterWriteString(xml->document, filtered(xml, text)));
}

void xml_end(struct xml *xml)
{
    if (xml->document)
        check(xml, xmlTextWriterEndElement(xml->document));
}

void xml_close(struct xml *xml)
{
    if (xml->document)
        check(xml, xmlTextWriterEndDocument(xml->document));
    xmlFreeTextWriter(xml->document);
    buffer_free(&xml->scratch);
}
