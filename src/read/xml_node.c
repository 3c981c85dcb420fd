#include "read/xml_node.h"

bool node_is(const xmlNode *node, const char *element)
{
    return node->type == XML_ELEMENT_NODE && span_is(span_of((const char *)node->name), element);
}

/* Without a DOCTYPE there are no entities, so a value is one text node. */
struct span node_attribute(const xmlNode *node, const char *name)
{
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (attribute->children && span_is(span_of((const char *)attribute->name), name))
            return span_of((const char *)attribute->children->content);
    return NO_SPAN;
}

size_t node_count(const xmlNode *node, const char *name)
{
    struct span text = span_trim(node_attribute(node, name));
    size_t count = 0;
    span_chop(&text, ".0");
    if (!span_take_count(&text, &count) || text.length)
        return NOT_FOUND;
    return count < SIZE_MAX / 2 ? count : SIZE_MAX / 2;
}

double node_seconds(const xmlNode *node, const char *name)
{
    struct span text = span_trim(node_attribute(node, name));
    double seconds = 0;
    return span_take_decimal(&text, &seconds) && !text.length ? seconds : -1;
}

void node_add_text(struct clip *clip, const xmlNode *node)
{
    struct buffer whole = {0};
    for (const xmlNode *child = node->children; child; child = child->next)
        if (child->type == XML_TEXT_NODE || child->type == XML_CDATA_SECTION_NODE)
            buffer_add_text(&whole, (const char *)child->content);
    struct span text = span_trim_end(buffer_span(&whole));
    text = span_from(text, span_count_leading(text, "\n"));
    if (text.length && clip->kept.length)
        clip_add(clip, span_of("\n"));
    clip_add(clip, text);
    buffer_free(&whole);
}
