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
    struct piece_context *context;
    struct stream_tree streams;
    struct line_clock latest_clock;
    const struct prefix *candidate; /* learned, and to be kept by each idle stream that has a line with it; or NULL */
    size_t candidate_depth;         /* see destination */
};

/* Where a piece would arrive if it were read now. */
struct destination {
    const struct stream *stream;
    struct span text;  /* without the envelopes that are known */
    size_t depth;      /* how many of those were learned */
    bool takes_prefix; /* a further one could be taken off */
};

struct destination router_locate(struct router *router, const struct piece *piece);

/* Pieces have no escapes here. */
void router_read(struct router *router, const struct piece *piece);

/* Reads the piece only if it arrives at a busy stream. Otherwise it sets *destination. */
bool router_read_if_busy(struct router *router, const struct piece *piece, struct destination *destination);

/* Ends every stream. */
void router_free(struct router *router);

#endif
