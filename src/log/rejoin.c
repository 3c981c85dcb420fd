#include "log/rejoin.h"

/* These envelopes are on every line of a log, so after this many without one only every so many is tried. */
enum { PATIENCE = 64 };

static struct fragment *fragment_at(struct rejoin *rejoin, size_t index)
{
    return &rejoin->window[(rejoin->first + index) % REJOIN_WINDOW];
}

static void release_oldest(struct rejoin *rejoin)
{
    piece_pass(&rejoin->next, &fragment_at(rejoin, 0)->held.piece);
    rejoin->first++;
    rejoin->count--;
}

static struct fragment *latest_of(struct rejoin *rejoin, struct span channel)
{
    for (size_t i = rejoin->count; i-- > 0;) {
        struct fragment *fragment = fragment_at(rejoin, i);
        const struct span from_channel = span_from(fragment->held.piece.text, fragment->channel_start);
        if (span_equal(span_head(from_channel, fragment->channel_length), channel))
            return fragment;
    }
    return NULL;
}

static bool try_join(struct rejoin *rejoin, const struct piece *piece, const struct envelope_match *match)
{
    struct fragment *earlier = latest_of(rejoin, match->channel);
    if (!earlier || !(match->continues || earlier->continued) || earlier->held.piece.before_return ||
        earlier->held.text.length + match->rest.length > LONGEST_LINE)
        return false;
    piece_extend(&earlier->held, piece, match->rest);
    piece_explain(rejoin->context->sink, piece, ROLE_JOINED, match->envelope->system);
    earlier->continued = match->continued;
    return true;
}

void rejoin_read(void *stage, const struct piece *piece)
{
    struct rejoin *rejoin = stage;
    struct envelope_match match;
    const bool worth_trying = rejoin->misses < PATIENCE || rejoin->misses % PATIENCE == 0;
    if (!worth_trying || !envelope_find(rejoin->envelopes, ROWS_JOINING, piece->text, &match)) {
        rejoin->misses += !piece->after_return;
        rejoin_finish(rejoin);
        piece_pass(&rejoin->next, piece);
        return;
    }
    rejoin->misses = 0;
    if (try_join(rejoin, piece, &match))
        return;
    if (rejoin->count == REJOIN_WINDOW)
        release_oldest(rejoin);
    struct fragment *fragment = fragment_at(rejoin, rejoin->count++);
    piece_hold(&fragment->held, piece);
    fragment->channel_start = (size_t)(match.channel.start - piece->text.start);
    fragment->channel_length = match.channel.length;
    fragment->continued = match.continued;
}

void rejoin_finish(struct rejoin *rejoin)
{
    while (rejoin->count)
        release_oldest(rejoin);
}

void rejoin_free(struct rejoin *rejoin)
{
    for (size_t i = 0; i < REJOIN_WINDOW; i++)
        buffer_free(&rejoin->window[i].held.text);
}
