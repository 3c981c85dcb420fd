/* For the audit: the shapes of closing lines that say a run failed. They are written apart from the parsers, and are
 * looser, so that a line which a parser misses is still seen. */
#ifndef RUNNERS_FAILING_LINE_H
#define RUNNERS_FAILING_LINE_H

#include "base/patterns.h"

/* The name of the runner whose failing closing line `text` ends in, or NULL. *closing is then that part of it. */
const char *failing_line_find(struct patterns *patterns, struct span text, struct span *closing);

#endif
