/* The frame of a self-contained page: base.css, the page's own style, markup and script, and its data as JSON.
 *
 *     page_begin(writer, &page);
 *     ...one JSON value, each string in it added by page_add_string...
 *     page_end(writer, &page);
 *
 * The script finds the value in the element whose id is "data". The page's policy lets it load nothing. */
#ifndef WRITE_HTML_PAGE_H
#define WRITE_HTML_PAGE_H

#include "write/writer.h"

/* All ours, never log text. */
struct page {
    const char *title;
    const unsigned char *style;
    const unsigned char *body;
    const unsigned char *script;
};

void page_begin(struct writer *writer, const struct page *page);
void page_end(struct writer *writer, const struct page *page);

/* As json_add_text, and unable to end the script element or open a comment in it. */
void page_add_string(struct buffer *out, const char *text);

#endif
