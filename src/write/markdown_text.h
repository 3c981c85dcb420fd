/* Log text in GitHub-flavoured Markdown, where it must stay text. */
#ifndef WRITE_MARKDOWN_TEXT_H
#define WRITE_MARKDOWN_TEXT_H

#include "write/terminal.h"

/* GitHub refuses a larger step summary outright. */
enum { MARKDOWN_MOST_BYTES = 1 << 20 };

/* The least of that and --max-bytes. */
size_t markdown_most_bytes(const tg_options *options);

/* A cross for red and a tick for green, each with a blank after it; else nothing. */
const char *markdown_sign(enum tint tint);

/* One line, good in a paragraph, a table cell or an HTML element. Past `most` bytes it ends in an ellipsis; each byte
 * may grow to six. */
void markdown_add_text(struct buffer *out, const char *text, size_t most);

/* The same in a code element, where GitHub also leaves "@name" and "#12" alone. Nothing for empty text. */
void markdown_add_code(struct buffer *out, const char *text, size_t most);

/* A fenced block, to be added at the start of a line. A very long line is cut. */
void markdown_add_block(struct buffer *out, struct span text);

#endif
