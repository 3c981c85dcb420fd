/* Log text made fit for one line of a terminal, a CSV cell or a CI job's console. */
#ifndef WRITE_VISIBLE_H
#define WRITE_VISIBLE_H

#include "base/buffer.h"

/* Adds `text` with each line break and tab as a space, and every other control character spelled out as "\x1b". */
void visible_add(struct buffer *out, struct span text);

#endif
