/* Indented XML, written straight into a writer's text. libxml2's text writer allocates for every element and attribute,
 * and took longer over a report than the rest of testglean took over its log. The small functions are inline so that
 * the names, which are literals, are copied without a call. */
#ifndef WRITE_XML_H
#define WRITE_XML_H

#include "write/writer.h"

struct xml {
    struct writer *writer;
    size_t depth; /* how many elements are open */
    enum { XML_IN_START_TAG, XML_AFTER_TEXT, XML_AFTER_ELEMENT } place;
};

/* Writes the declaration. */
struct xml xml_open(struct writer *writer);

/* Escapes what XML reserves, spells what it forbids as "#x1B", and cuts what is too long for readers. */
void xml_add_escaped(struct buffer *out, struct span text, bool in_attribute);

/* The most that a byte of text can grow to. */
size_t xml_escaped_size(char byte);

static inline void xml_indent(struct xml *xml)
{
    for (size_t i = 0; i < xml->depth; i++)
        buffer_add_byte(&xml->writer->text, ' ');
}

static inline void xml_start(struct xml *xml, const char *element)
{
    struct buffer *out = &xml->writer->text;
    if (xml->place == XML_IN_START_TAG)
        buffer_add_text(out, ">\n");
    xml_indent(xml);
    buffer_add_byte(out, '<');
    buffer_add_text(out, element);
    xml->depth++;
    xml->place = XML_IN_START_TAG;
}

/* Returns the text, to which the caller adds the value and a quote. */
static inline struct buffer *xml_start_attribute(struct xml *xml, const char *name)
{
    struct buffer *out = &xml->writer->text;
    buffer_add_byte(out, ' ');
    buffer_add_text(out, name);
    buffer_add_text(out, "=\"");
    return out;
}

static inline void xml_attribute(struct xml *xml, const char *name, struct span value)
{
    xml_add_escaped(xml_start_attribute(xml, name), value, true);
    buffer_add_byte(&xml->writer->text, '"');
}

static inline void xml_count(struct xml *xml, const char *name, size_t count)
{
    buffer_add_count(xml_start_attribute(xml, name), count);
    buffer_add_byte(&xml->writer->text, '"');
}

/* With three decimals; 0.000 when unknown. */
static inline void xml_seconds(struct xml *xml, const char *name, double seconds)
{
    buffer_add_decimal(xml_start_attribute(xml, name), seconds, 3, 3);
    buffer_add_byte(&xml->writer->text, '"');
}

/* An element holds either text or elements. */
void xml_text(struct xml *xml, const char *text);

void xml_end(struct xml *xml, const char *element);

#endif
