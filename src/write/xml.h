/* Indented XML, written straight into a writer's text. libxml2's text writer allocates for every element and attribute,
 * which nearly doubles the time from a log to its report. The small functions are inline so that
 * the names, which are literals, are copied without a call. */
#ifndef WRITE_XML_H
#define WRITE_XML_H

#include "write/writer.h"

enum { XML_DEEPEST = 8 };

struct xml {
    struct writer *writer;
    size_t depth; /* how many elements are open: at most XML_DEEPEST */
    enum { XML_IN_START_TAG, XML_AFTER_TEXT, XML_AFTER_ELEMENT } place;
};

/* Writes the declaration. */
struct xml xml_open(struct writer *writer);

/* Escapes what XML reserves, spells what it forbids as "#x1B", and cuts what is too long for readers. */
void xml_add_escaped(struct buffer *out, struct span text, bool in_attribute);

/* The most that a byte of text can grow to. */
size_t xml_escaped_size(char byte);

#define XML_INLINE static inline __attribute__((always_inline))

/* Adds `indent` spaces and three pieces of markup, looking for room only once. */
XML_INLINE void xml_add_markup(struct xml *xml, size_t indent, const char *before, const char *name, const char *after)
{
    struct buffer *out = &xml->writer->text;
    const size_t length = strlen(before) + strlen(name) + strlen(after);
    if (out->capacity - out->length <= XML_DEEPEST + length && !buffer_reserve(out, XML_DEEPEST + length))
        return;
    char *at = out->bytes + out->length;
    out->length += indent + length;
    if (indent)
        at = (char *)memset(at, ' ', XML_DEEPEST) + indent;
    at = (char *)memcpy(at, before, strlen(before) + 1) + strlen(before);
    at = (char *)memcpy(at, name, strlen(name) + 1) + strlen(name);
    memcpy(at, after, strlen(after) + 1);
}

XML_INLINE void xml_start(struct xml *xml, const char *element)
{
    if (xml->place == XML_IN_START_TAG)
        xml_add_markup(xml, 0, "", "", ">\n");
    xml_add_markup(xml, xml->depth++, "<", element, "");
    xml->place = XML_IN_START_TAG;
}

XML_INLINE void xml_attribute(struct xml *xml, const char *name, struct span value)
{
    xml_add_markup(xml, 0, " ", name, "=\"");
    xml_add_escaped(&xml->writer->text, value, true);
    xml_add_markup(xml, 0, "", "", "\"");
}

/* For a value that recurs, and has been through xml_add_escaped. */
XML_INLINE void xml_escaped_attribute(struct xml *xml, const char *name, struct span value)
{
    xml_add_markup(xml, 0, " ", name, "=\"");
    buffer_add(&xml->writer->text, value);
    xml_add_markup(xml, 0, "", "", "\"");
}

XML_INLINE void xml_count(struct xml *xml, const char *name, size_t count)
{
    xml_add_markup(xml, 0, " ", name, "=\"");
    buffer_add_count(&xml->writer->text, count);
    xml_add_markup(xml, 0, "", "", "\"");
}

/* With three decimals; 0.000 when unknown. */
XML_INLINE void xml_seconds(struct xml *xml, const char *name, double seconds)
{
    xml_add_markup(xml, 0, " ", name, "=\"");
    buffer_add_decimal(&xml->writer->text, seconds, 3, 3);
    xml_add_markup(xml, 0, "", "", "\"");
}

/* An element holds either text or elements. */
XML_INLINE void xml_text(struct xml *xml, struct span text)
{
    if (xml->place == XML_IN_START_TAG)
        xml_add_markup(xml, 0, "", "", ">");
    xml_add_escaped(&xml->writer->text, text, false);
    xml->place = XML_AFTER_TEXT;
}

XML_INLINE void xml_end(struct xml *xml, const char *element)
{
    xml->depth--;
    if (xml->place == XML_IN_START_TAG)
        xml_add_markup(xml, 0, "", "", "/>\n");
    else
        xml_add_markup(xml, xml->place == XML_AFTER_ELEMENT ? xml->depth : 0, "</", element, ">\n");
    xml->place = XML_AFTER_ELEMENT;
}

#endif
