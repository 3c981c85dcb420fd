/* Takes escapes and envelopes off each piece, outermost first, and delivers the clean line to its stream. */
#ifndef LOG_ROUTER_H
#define LOG_ROUTER_H

#include "base/pattern.h"
#include "log/envelopes.h"
#include "log/piece.h"
#include "log/stream.h"

struct router {
    struct envelope_index *envelopes;
    struct pattern *own_prefix; /* the user's, or NULL */
    struct stream_tree streams;
    struct stream *latest; /* had the latest line; may be NULL */
    struct line_clock latest_clock;
    enum activity activity; /* after that line */
    struct buffer clean;
    struct buffer name;
};

void router_read(void *stage, const struct piece *piece);

/* Ends every stream. */
void router_free(struct router *router);

#endif
