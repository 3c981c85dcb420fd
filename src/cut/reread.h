/* While a run is open, what looks like a prefix is taken for a test's output. If that run turns out to have died, a
 * later run may stand behind such a prefix. Its lines then go through the log layer once more. */
#ifndef CUT_REREAD_H
#define CUT_REREAD_H

#include "cut/stream.h"

/* Does nothing unless one of those lines that no run has claimed has a run's shape behind other text. */
void reread_lines(struct cut_stream *stream, size_t from, size_t to, const struct stream_end *end);

#endif
