/* Takes envelopes off each piece, outermost first, and delivers the clean line to its stream. */
#ifndef LOG_ROUTER_H
#define LOG_ROUTER_H

#include "base/pattern.h"
#include "log/match.h"
#include "log/piece.h"
#include "log/stream.h"

struct router {
    struct envelope_index *envelopes;
    struct pattern *own_prefix; /* the user's, or NULL */
    anchor_finder *find_anchor;
    struct stream_tree streams;
    struct line_clock latest_clock;
    enum activity activity; /* after the latest line */
    struct buffer clean;
};

void router_read(void *stage, const struct piece *piece);

/* Ends every stream. */
void router_free(struct router *router);

#endif
