/* Removing what a terminal would not show. */
#ifndef LOG_ESCAPES_H
#define LOG_ESCAPES_H

#include "log/piece.h"

/* The bytes that something to remove can start with: ESC, a caret, a byte order mark, a no-break space, and the
 * terminating NUL. */
#define ESCAPE_STARTS "\x1b^\xEF\xC2"

struct escapes {
    struct piece_sink next;
    struct buffer clean;
};

/* Passes the piece on without terminal escapes (also where ESC is spelled "^["), Jenkins console notes, byte order
 * marks and NULs. Buildkite's stamp, itself an escape, goes to its clock. A line whose spaces are all no-break ones was
 * copied from a web page, and gets plain ones. */
void escapes_read(void *stage, const struct piece *piece);

void escapes_free(struct escapes *escapes);

#endif
