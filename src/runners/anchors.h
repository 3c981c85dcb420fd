/* The lines whose form a runner fixes. From them the log layer learns where a prefix ends, that a wrapped line is whole
 * again, and that a run goes on. */
#ifndef RUNNERS_ANCHORS_H
#define RUNNERS_ANCHORS_H

#include "base/span.h"

/* An anchor_finder; see log/line.h. */
size_t anchor_find(struct span text);

#endif
