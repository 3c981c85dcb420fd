/* Other encodings into UTF-8, through libxml2. UTF-8 itself is neither copied nor checked. */
#ifndef BASE_DECODER_H
#define BASE_DECODER_H

#include "base/buffer.h"

enum { LONGEST_BYTE_ORDER_MARK = 4 };

/* Removes the byte order mark at the start of `bytes` and returns the encoding that it names; or NULL without one. */
const char *encoding_take_mark(struct span *bytes);

bool encoding_is_known(const char *encoding);

struct decoder;

/* NULL for UTF-8, which needs none, and when memory runs out. `encoding` is known, or NULL for UTF-8. */
struct decoder *decoder_new(const char *encoding);

/* The text of the next bytes, good until the next call; without a decoder, those bytes. What the encoding does not
 * allow becomes a byte that is not UTF-8 either. */
struct span decoder_read(struct decoder *decoder, struct span bytes, bool last);

void decoder_free(struct decoder *decoder);

#endif
