#include "log/router.h"

#include "log/escapes.h"

enum { DEEPEST_NESTING = 8, LINES_FOR_A_HABIT = 3 };

/* One line on its way down the tree of streams. */
struct descent {
    struct line line;
    struct stream *stream;
    struct layers layers; /* taken off within that stream */
    uint64_t rows_with_gaps;

    bool may_repeat;
    bool has_envelope;
    bool own_prefix_taken;
};

/* An idle stream accepts any prefix; a busy one only those that it had when it became busy. */
static uint64_t allowed_rows(const struct router *router, const struct descent *descent)
{
    const struct stream *stream = descent->stream;
    if (stream->activity == ACTIVITY_IDLE)
        return UINT64_MAX;
    const uint64_t markers = ~router->envelopes->prefixes;
    const size_t most = stream->latest.count ? stream->latest.count : 1;
    return descent->layers.count < most ? markers | stream->latest.rows | stream->usual_rows : markers;
}

static void remember_layers(const struct descent *descent)
{
    struct stream *stream = descent->stream;
    if (stream->activity != ACTIVITY_IDLE)
        return;
    stream->streak = stream->latest.rows == descent->layers.rows ? stream->streak + 1 : 1;
    stream->latest = descent->layers;
    if (stream->streak >= LINES_FOR_A_HABIT)
        stream->usual_rows = descent->rows_with_gaps;
}

static bool enter(struct router *router, struct descent *descent, const char *system, struct span name)
{
    buffer_set(&router->name, span_of(system));
    buffer_add(&router->name, name);
    descent->stream = stream_child(&router->streams, descent->stream, buffer_span(&router->name));
    descent->layers = (struct layers){0};
    descent->rows_with_gaps = 0;
    return descent->stream != NULL;
}

static bool strip_own_prefix(struct router *router, struct descent *descent)
{
    if (!router->own_prefix || descent->own_prefix_taken || !pattern_match(router->own_prefix, descent->line.text))
        return true;
    const struct span name = pattern_group(router->own_prefix, "stream");
    descent->line.text = span_from(descent->line.text, pattern_end(router->own_prefix));
    descent->own_prefix_taken = descent->has_envelope = true;
    return !name.length || enter(router, descent, "", name);
}

static void remove_indent(struct stream *stream, struct line *line)
{
    const size_t indent = line->text.length - span_trim_start(line->text).length;
    if (stream->activity == ACTIVITY_IDLE)
        stream->indent = indent;
    line->text = span_from(line->text, indent < stream->indent ? indent : stream->indent);
}

static void strip(struct descent *descent, const struct envelope_match *match)
{
    descent->line.text = match->rest;
    descent->has_envelope = true;
    if (match->envelope->traits & ENVELOPE_INDENTS)
        remove_indent(descent->stream, &descent->line);
    descent->may_repeat |= match->clock.early;
    if (match->clock.time >= 0) {
        const double wall = match->clock.wall >= 0 ? match->clock.wall : descent->line.clock.wall;
        descent->line.clock = (struct line_clock){match->clock.time, wall, match->clock.early};
    }
    if (match->envelope->action == ENVELOPE_STRIP && !match->stream.length) {
        descent->layers.rows |= match->bit;
        descent->layers.count++;
        if (match->envelope->traits & ENVELOPE_GAPS)
            descent->rows_with_gaps |= match->bit;
    }
}

enum step { STEP_DEEPER, STEP_ARRIVED, STEP_CONSUMED };

static void end_stream(struct router *router, struct stream *parent, struct stream *stream,
                       const struct envelope_match *match)
{
    const enum envelope_action action = match->envelope->action;
    const bool was_busy = stream->was_busy;
    stream_end(&router->streams, stream);
    router->latest = NULL;
    if (action == ENVELOPE_END_FAILED)
        parent->echo = ECHO_AWAITED;
    else if (action == ENVELOPE_END_ECHO)
        parent->echo = was_busy && span_contains(match->rest, "***") ? ECHO_UNPREFIXED : ECHO_NONE;
}

static enum step obey(struct router *router, struct descent *descent, const struct envelope_match *match)
{
    struct stream *const parent = descent->stream;
    const enum envelope_action action = match->envelope->action;
    if (match->stream.length &&
        (parent->echo == ECHO_BETWEEN_RULES || !enter(router, descent, match->envelope->system, match->stream)))
        return STEP_CONSUMED;
    switch (action) {
    case ENVELOPE_STRIP:
        strip(descent, match);
        return STEP_DEEPER;
    case ENVELOPE_UNMARK:
        strip(descent, match);
        return STEP_ARRIVED;
    case ENVELOPE_END:
    case ENVELOPE_END_FAILED:
    case ENVELOPE_END_ECHO:
        end_stream(router, parent, descent->stream, match);
        break;
    case ENVELOPE_ECHO_RULE:
        if (parent->echo != ECHO_AWAITED && parent->echo != ECHO_BETWEEN_RULES)
            return STEP_ARRIVED;
        parent->echo = parent->echo == ECHO_AWAITED ? ECHO_AFTER_RULE : ECHO_AWAITED;
        break;
    case ENVELOPE_ECHO_OVER:
        if (parent->echo == ECHO_UNPREFIXED)
            parent->echo = ECHO_NONE;
        return STEP_ARRIVED;
    case ENVELOPE_PAUSE:
        descent->stream->paused = true;
        break;
    case ENVELOPE_DROP:
        break;
    }
    return STEP_CONSUMED;
}

static enum step descend(struct router *router, struct descent *descent)
{
    if (!strip_own_prefix(router, descent))
        return STEP_CONSUMED;
    struct envelope_match match;
    if (!envelope_find(router->envelopes, allowed_rows(router, descent), descent->line.text, &match) ||
        (match.envelope->traits & ENVELOPE_STAMPED && descent->line.clock.time < 0))
        return STEP_ARRIVED;
    return obey(router, descent, &match);
}

/* After a pause, an unfinished line comes again with its old stamp. Only what it has gained is new. */
static bool remove_repetition(struct stream *stream, struct line *line)
{
    const struct span whole = line->text;
    const struct span last = buffer_span(&stream->last_line);
    const bool repeats = stream->paused && last.length && line->clock.time == stream->last_time &&
                         span_equal(span_head(whole, last.length), last);
    if (repeats)
        line->text = span_from(whole, last.length);
    stream->paused = false;
    stream->last_time = line->clock.time;
    buffer_set(&stream->last_line, whole);
    return !repeats || line->text.length;
}

/* Build tools indent what they relay, and so do people who quote a log. */
static void remove_margin(struct stream *stream, struct line *line)
{
    if (stream->activity != ACTIVITY_IDLE && !stream->margin)
        return;
    const size_t indent = line->text.length - span_trim_start(line->text).length;
    if (stream->activity == ACTIVITY_IDLE || (indent < stream->margin && indent < line->text.length))
        stream->margin = indent;
    if (stream->activity != ACTIVITY_IDLE)
        line->text = span_from(line->text, stream->margin);
}

static void deliver(struct router *router, struct descent *descent)
{
    struct stream *stream = descent->stream;
    if (stream->echo == ECHO_AFTER_RULE)
        stream->echo = span_starts(span_trim_start(descent->line.text), "> ") ? ECHO_BETWEEN_RULES : ECHO_AWAITED;
    if (stream->echo == ECHO_BETWEEN_RULES || stream->echo == ECHO_UNPREFIXED)
        return;

    if (descent->may_repeat && !remove_repetition(stream, &descent->line))
        return;
    stream_deliver(&router->streams, stream, &descent->line);
    router->latest = stream;
    router->latest_clock = descent->line.clock;
    router->activity = stream->activity;
}

void router_read(void *stage, const struct piece *piece)
{
    struct router *router = stage;
    struct descent descent = {
        .line = {piece->text, piece->number, NO_CLOCK, router->envelopes, piece->unfinished, false},
        .stream = &router->streams.root};
    if (piece->has_escapes) {
        escapes_strip(&router->clean, piece->text, &descent.line.clock);
        descent.line.text = buffer_span(&router->clean);
    }
    if (!piece->after_return && stream_tree_sweep(&router->streams))
        router->latest = NULL;

    enum step step = STEP_DEEPER;
    for (size_t depth = 0; step == STEP_DEEPER && depth < DEEPEST_NESTING; depth++)
        step = descend(router, &descent);
    if (step == STEP_CONSUMED)
        return;
    if (piece->after_return && !descent.has_envelope && router->latest) {
        descent.stream = router->latest;
        descent.line.clock = router->latest_clock;
    } else {
        remember_layers(&descent);
        remove_margin(descent.stream, &descent.line);
    }
    deliver(router, &descent);
}

struct span line_unwrapped(const struct line *line)
{
    struct span text = line->text;
    struct envelope_match match;
    for (size_t depth = 0;
         depth < DEEPEST_NESTING && envelope_find(line->envelopes, line->envelopes->prefixes, text, &match) &&
         match.envelope->action == ENVELOPE_STRIP;
         depth++)
        text = match.rest;
    return text;
}

void router_free(struct router *router)
{
    stream_tree_free(&router->streams);
    pattern_free(router->own_prefix);
    buffer_free(&router->clean);
    buffer_free(&router->name);
}
