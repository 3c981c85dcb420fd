/* Text is read as it comes, so any span may hold bytes that are not UTF-8. What is kept or written is repaired first.
 */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/buffer.h"

#define UTF8_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Removes the first character of `text`, which is not empty. Bytes that are no character give U+FFFD. */
uint32_t utf8_take(struct span *text);

bool utf8_is_valid(struct span bytes);

/* Adds `bytes`, with U+FFFD for whatever is not UTF-8. */
void utf8_add_repaired(struct buffer *buffer, struct span bytes);

#endif
