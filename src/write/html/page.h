/* The frame of a self-contained page: what all pages share (base.css, base.js, view.js), the page's own style, markup
 * and scripts, and its data as JSON.
 *
 *     page_begin(writer, &page);
 *     ...one JSON value, each string in it added by page_add_string...
 *     page_end(writer, &page);
 *
 * The scripts find the value in `data`. The page's policy lets it load nothing. */
#ifndef WRITE_HTML_PAGE_H
#define WRITE_HTML_PAGE_H

#include "model/properties.h"
#include "write/writer.h"

/* All ours, never log text. */
struct page {
    const char *title;
    const unsigned char *style;
    const unsigned char *body;
    const unsigned char *const *scripts; /* joined in order, up to a NULL */
};

void page_begin(struct writer *writer, const struct page *page);
void page_end(struct writer *writer, const struct page *page);

/* As json_add_text, and unable to end the script element or open a comment in it. */
void page_add_string(struct buffer *out, const char *text);

/* Two items: the end of `id`, and how many characters at its start are those of `previous`. Ids are most of a large
 * page, and the time that a browser takes to open it follows its size. */
void page_add_id(struct buffer *out, const char *id, const char *previous);

/* Each of these adds a member and a comma, or nothing for NULL, false, or an unknown time. */
void page_add_member(struct buffer *out, const char *key, const char *text);
void page_add_flag(struct buffer *out, const char *key, bool value);
void page_add_stamp(struct buffer *out, const char *key, double seconds);

/* Likewise "properties", as [key, value] for each. */
void page_add_properties(struct buffer *out, struct property_walk walk);

/* Ends an array or object in which every item was followed by a comma. Do not drain the writer just before. */
void page_close(struct buffer *out, const char *closing);

#endif
