/* Looking at an element that libxml2 has parsed. Spans are lent by the element. */
#ifndef READ_XML_NODE_H
#define READ_XML_NODE_H

#include "base/clip.h"

#include <libxml/tree.h>

bool node_is(const xmlNode *node, const char *element);

/* Empty if absent. */
struct span node_attribute(const xmlNode *node, const char *name);

/* NOT_FOUND unless the attribute is a whole number. */
size_t node_count(const xmlNode *node, const char *name);

/* Negative unless the attribute is a decimal number. */
double node_seconds(const xmlNode *node, const char *name);

/* Adds the element's own text, without the blank lines around it, and on a new line if `clip` is not empty. */
void node_add_text(struct clip *clip, const xmlNode *node);

#endif
