/* Learns the prefixes that the table does not list. Lines that no run is reading wait here, so that when an anchor
 * comes behind other text, the lines around can confirm that text as a prefix, and those before can still lose it. */
#ifndef LOG_LEARNER_H
#define LOG_LEARNER_H

#include "log/router.h"

enum { LEARNER_WINDOW = 256 };

/* Zeroed, and given its router, it is ready. */
struct learner {
    struct router *router;
    struct waiting_piece {
        struct held_piece held;
        size_t plain_bytes; /* of the plain lines in a row, all of one stream, that it ends */
        bool is_anchor;
    } window[LEARNER_WINDOW]; /* a ring; the three counts below run through the whole log */
    size_t released;
    size_t judged; /* those before hold no anchor that is still to be judged */
    size_t received;
    size_t bytes;
    const struct stream *latest_stream; /* only to compare with */
    size_t refusals;                    /* anchors in a row that showed no prefix */
    bool is_amid_dots;                  /* a run without a prefix is going on, though no stream is busy */
};

void learner_read(void *stage, const struct piece *piece);
void learner_finish(struct learner *learner);
void learner_free(struct learner *learner);

#endif
