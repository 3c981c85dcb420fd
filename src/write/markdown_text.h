/* Log text in GitHub-flavoured Markdown, where it must stay text. */
#ifndef WRITE_MARKDOWN_TEXT_H
#define WRITE_MARKDOWN_TEXT_H

#include "base/buffer.h"

/* GitHub refuses a larger step summary outright. */
enum { MARKDOWN_MOST_BYTES = 1 << 20 };

/* One line, good in a paragraph, a table cell or an HTML element. Past `most` bytes it ends in an ellipsis; each byte
 * may grow to six. */
void markdown_add_text(struct buffer *out, const char *text, size_t most);

/* The same in a code element, where GitHub also leaves "@name" and "#12" alone. Nothing for empty text. */
void markdown_add_code(struct buffer *out, const char *text, size_t most);

/* A fenced block, to be added at the start of a line. */
void markdown_add_block(struct buffer *out, struct span text);

#endif
