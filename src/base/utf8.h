/* For file names and arguments, which reach a report without passing through the decoder. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/buffer.h"

/* Adds `bytes`, with U+FFFD for whatever is not UTF-8. */
void utf8_add_repaired(struct buffer *buffer, struct span bytes);

#endif
