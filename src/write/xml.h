/* libxml2's text writer, behind a filter for the characters that XML allows. */
#ifndef WRITE_XML_H
#define WRITE_XML_H

#include "write/writer.h"

#include <libxml/xmlwriter.h>

struct xml {
    xmlTextWriterPtr document; /* NULL after a failure, which writer_close reports */
    struct writer *writer;
    struct buffer scratch;
    struct buffer markup; /* not yet passed to the document */
};

void xml_open(struct xml *xml, struct writer *writer);
void xml_start(struct xml *xml, const char *element);
void xml_attribute(struct xml *xml, const char *name, const char *value);
void xml_count(struct xml *xml, const char *name, size_t count);
/* With three decimals; 0.000 when unknown. */
void xml_seconds(struct xml *xml, const char *name, double seconds);
void xml_text(struct xml *xml, const char *text);
/* Where to add whole elements, which are written as they stand. Any text within them has passed xml_is_plain. */
struct buffer *xml_markup(struct xml *xml);
void xml_end(struct xml *xml);
void xml_close(struct xml *xml);

/* Whether `text` needs neither filtering nor escaping. */
bool xml_is_plain(struct span text);

/* The most that a byte of text can grow to, filtered and escaped. */
size_t xml_escaped_size(char byte);

#endif
