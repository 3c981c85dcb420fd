#include "log/learner.h"

enum { LINES_AROUND = 24, MOST_BYTES = 1 << 17, LARGEST_KEPT_BUFFER = 1 << 12, MOST_DOTS = 200, PATIENCE = 32 };

static struct waiting_piece *waiting_at(struct learner *learner, size_t index)
{
    return &learner->window[index % LEARNER_WINDOW];
}

static size_t find_anchor(const struct learner *learner, struct span text)
{
    return sink_find_anchor(learner->router->context->sink, text).start;
}

static void forget_oldest(struct learner *learner)
{
    struct held_piece *const held = &waiting_at(learner, learner->released++)->held;
    learner->bytes -= held->piece.text.length;
    if (held->text.capacity > LARGEST_KEPT_BUFFER)
        buffer_free(&held->text);
    if (learner->judged < learner->released)
        learner->judged = learner->released;
}

static void release_oldest(struct learner *learner)
{
    router_read(learner->router, &waiting_at(learner, learner->released)->held.piece);
    forget_oldest(learner);
}

/* Most of a log is a build's output, and goes no further than this. */
static void make_room(struct learner *learner)
{
    const struct piece_context *const context = learner->router->context;
    if (waiting_at(learner, learner->released)->plain_bytes > context->sink->most_plain_bytes &&
        context->activity == ACTIVITY_IDLE)
        forget_oldest(learner);
    else
        release_oldest(learner);
}

/* Releases the anchor being judged, the lines before it, and those after it that a run is waiting for. */
static void release_anchor(struct learner *learner)
{
    for (const size_t anchor = learner->judged; learner->released <= anchor;)
        release_oldest(learner);
    struct destination ignored;
    while (learner->released < learner->received &&
           router_read_if_busy(learner->router, &waiting_at(learner, learner->released)->held.piece, &ignored))
        forget_oldest(learner);
}

/* The lines around an anchor that arrive at the same stream, without the blank ones. */
struct sample {
    struct sample_line lines[2 * LINES_AROUND + 1];
    size_t count;
    size_t before; /* how many precede the anchor */
};

static void take_sample(struct learner *learner, const struct stream *stream, struct sample *sample)
{
    const size_t anchor = learner->judged;
    size_t index = anchor - learner->released > LINES_AROUND ? anchor - LINES_AROUND : learner->released;
    for (; index < learner->received && index <= anchor + LINES_AROUND; index++) {
        const struct destination destination = router_locate(learner->router, &waiting_at(learner, index)->held.piece);
        if (destination.stream != stream || !span_trim_start(destination.text).length)
            continue;
        sample->before += index < anchor;
        sample->lines[sample->count++] = (struct sample_line){destination.text, find_anchor(learner, destination.text)};
    }
}

/* In "..F[child] starting", a test is printing, and the lines with that prefix are its output. */
static bool follows_dots(const struct learner *learner, const struct prefix *prefix, const struct sample *sample)
{
    for (size_t l = 0; l <= sample->before && l < sample->count; l++) {
        const struct span line = sample->lines[l].text;
        for (size_t at = 0; at < line.length && at < MOST_DOTS && line.start[at] != ' '; at++) {
            struct span rest = span_from(line, at);
            if (prefix_take(prefix, &rest, &NO_CLOCK))
                return at && find_anchor(learner, span_head(line, at)) == 0;
        }
    }
    return false;
}

static bool learn(struct learner *learner, struct prefix *prefix, const struct stream *stream, struct span before)
{
    /* A log may be full of lines that only end like anchors; then it is enough to try one in many. */
    if (learner->is_amid_dots || (learner->refusals++ > PATIENCE && learner->refusals % PATIENCE))
        return false;
    if (find_anchor(learner, before) == 0) /* a run's dots, before what its test printed */
        return false;
    struct sample sample = {0};
    take_sample(learner, stream, &sample);
    if (!prefix_learn(prefix, before, sample.lines, sample.count))
        return false;
    learner->is_amid_dots = follows_dots(learner, prefix, &sample);
    return !learner->is_amid_dots;
}

/* A known prefix that numbers its streams has markers without its time, so it must not become part of a learned one. */
static struct span without_known_stream(const struct router *router, struct span before)
{
    struct envelope_match match;
    for (size_t at = 1; at < LONGEST_PREFIX && (at = span_find(before, at, " ")) != NOT_FOUND; at++)
        if (envelope_find(router->envelopes, ROWS_INNER, span_from(before, at + 1), &match) && match.stream.length &&
            match.clock.early && !match.rest.length)
            return span_head(before, at + 1);
    return before;
}

/* Judges the anchor at `judged`. False if more lines must come first. */
static bool judge(struct learner *learner, bool must_decide)
{
    struct router *const router = learner->router;
    const struct destination destination = router_locate(router, &waiting_at(learner, learner->judged)->held.piece);
    const size_t start = find_anchor(learner, destination.text);
    const struct span before =
        start == NOT_FOUND ? NO_SPAN : without_known_stream(router, span_head(destination.text, start));
    struct prefix prefix;
    if (destination.takes_prefix && start != NOT_FOUND && span_trim_start(before).length) {
        if (!must_decide && learner->received - learner->judged <= LINES_AROUND)
            return false;
        if (!learn(learner, &prefix, destination.stream, before)) {
            learner->judged++;
            return true;
        }
        router->candidate = &prefix;
        router->candidate_depth = destination.depth;
    }
    learner->is_amid_dots = false;
    learner->refusals = 0;
    release_anchor(learner);
    router->candidate = NULL;
    return true;
}

static void judge_all(struct learner *learner, bool must_decide)
{
    while (learner->judged < learner->received) {
        if (!waiting_at(learner, learner->judged)->is_anchor)
            learner->judged++;
        else if (!judge(learner, must_decide))
            return;
    }
}

void learner_read(void *stage, const struct piece *piece)
{
    struct learner *learner = stage;
    struct destination destination;
    if (learner->released < learner->received)
        destination = router_locate(learner->router, piece);
    else if (router_read_if_busy(learner->router, piece, &destination))
        return;
    const struct anchor anchor = sink_find_anchor(learner->router->context->sink, destination.text);
    const bool goes_on = anchor.is_plain && destination.takes_prefix && destination.stream == learner->latest_stream;
    const size_t plain_bytes =
        goes_on ? waiting_at(learner, learner->received - 1)->plain_bytes + destination.text.length + 1 : 0;
    struct waiting_piece *const waiting = waiting_at(learner, learner->received++);
    piece_hold(&waiting->held, piece);
    waiting->held.piece.plain_length = anchor.is_plain ? destination.text.length : 0;
    waiting->is_anchor = anchor.start != NOT_FOUND;
    waiting->plain_bytes = plain_bytes;
    learner->latest_stream = destination.stream;
    learner->bytes += waiting->held.piece.text.length;
    judge_all(learner, learner->bytes > MOST_BYTES);
    while (learner->received - learner->released == LEARNER_WINDOW || learner->bytes > MOST_BYTES)
        make_room(learner);
}

void learner_finish(struct learner *learner)
{
    judge_all(learner, true);
    while (learner->released < learner->received)
        release_oldest(learner);
}

void learner_free(struct learner *learner)
{
    for (size_t i = 0; i < LEARNER_WINDOW; i++)
        buffer_free(&learner->window[i].held.text);
}
