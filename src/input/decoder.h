/* Bytes into valid UTF-8, through ICU. A byte order mark chooses UTF-16 or UTF-32, and an XML declaration any other
 * encoding; bad bytes become U+FFFD. */
#ifndef INPUT_DECODER_H
#define INPUT_DECODER_H

#include "base/span.h"
#include "testglean.h"

struct decoder;

typedef enum tg_error text_fn(void *user, struct span text);

struct decoder *decoder_new(text_fn *receiver, void *user);

/* Stops at the receiver's first error. */
enum tg_error decoder_feed(struct decoder *decoder, struct span bytes, bool last);

void decoder_free(struct decoder *decoder);

#endif
