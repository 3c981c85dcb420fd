/* Offers the lines of each stream to the runners, and adds the runs that they find to the report. */
#ifndef RUNNERS_DISPATCH_H
#define RUNNERS_DISPATCH_H

#include "log/line.h"
#include "runners/gleaning.h"

struct line_sink dispatch_sink(struct gleaning *gleaning);

#endif
