/* The lines between runs. They tell of environments, of runners that never started, and of crashes: dots say too little
 * to open a run, so a dump of the stacks may be the only sign that there was one. */
#ifndef CUT_GAPS_H
#define CUT_GAPS_H

#include "cut/stream.h"

/* `end` is why the stream has no more lines, if these are its last. */
void gap_read(struct cut_stream *stream, size_t from, size_t to, const struct stream_end *end);

#endif
