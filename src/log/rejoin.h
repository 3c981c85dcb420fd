/* Mends the lines that GitLab or a container runtime broke in two. The first fragment keeps its envelope and its place;
 * fragments of other channels may come between. */
#ifndef LOG_REJOIN_H
#define LOG_REJOIN_H

#include "log/match.h"
#include "log/piece.h"

enum { REJOIN_WINDOW = 32 };

struct rejoin {
    struct piece_sink next;
    const struct piece_context *context;
    struct envelope_index *envelopes;
    struct fragment {
        struct held_piece held;
        size_t channel_start; /* within the text */
        size_t channel_length;
        bool continued;
    } window[REJOIN_WINDOW]; /* a ring */
    size_t first;
    size_t count;
    size_t misses; /* lines in a row that had no such envelope */
};

void rejoin_read(void *stage, const struct piece *piece);
void rejoin_finish(struct rejoin *rejoin);
void rejoin_free(struct rejoin *rejoin);

#endif
