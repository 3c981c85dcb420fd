/* Removing what a terminal would not show. */
#ifndef LOG_ESCAPES_H
#define LOG_ESCAPES_H

#include "base/buffer.h"
#include "log/line.h"

/* The bytes that something to remove can start with: ESC, a caret, a byte order mark, and the terminating NUL. */
#define ESCAPE_STARTS "\x1b^\xEF"

/* Sets `out` to `text` without terminal escapes (also where ESC is spelled "^["), Jenkins console notes, byte order
 * marks and NULs. Buildkite's stamp, itself an escape, goes to *clock. */
void escapes_strip(struct buffer *out, struct span text, struct line_clock *clock);

#endif
