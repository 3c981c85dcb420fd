#include "log/router.h"

#include "log/markers.h"

#include <stdio.h>

enum { LINES_FOR_A_HABIT = 3 };

/* One line on its way down the tree of streams. */
struct route {
    struct line line;
    struct stream *stream; /* NULL when memory runs out */
    struct layers layers;  /* taken off within that stream */
    struct envelope_match match;
    bool is_marker; /* the line is, by that match */
    bool may_repeat;
    bool own_prefix_taken;
    size_t learned; /* how many learned prefixes were taken off */
};

static void enter(struct route *route, struct stream *child)
{
    route->stream = child;
    route->layers.count = 0;
}

static bool fits_among(const struct router *router, struct route *route, const struct layers *layers, unsigned traits)
{
    for (size_t i = 0; i < layers->count; i++)
        if ((layers->rows[i]->traits & traits) == traits &&
            envelope_fits(router->envelopes, layers->rows[i], route->line.text, &route->match))
            return true;
    return false;
}

/* An idle stream accepts any prefix; a busy one only those that it had when it became busy. */
static bool find_row(const struct router *router, struct route *route)
{
    const struct stream *stream = route->stream;
    if (stream->activity == ACTIVITY_IDLE)
        return envelope_find(router->envelopes, route->line.has_prefix ? ROWS_INNER : ROWS_ALL, route->line.text,
                             &route->match) ||
               (stream->waiting_count &&
                envelope_find(router->envelopes, ROWS_AWAITED, route->line.text, &route->match));
    if (route->layers.count < (stream->latest.count ? stream->latest.count : 1) &&
        (fits_among(router, route, &stream->latest, 0) || fits_among(router, route, &stream->usual, ENVELOPE_GAPS)))
        return true;
    return envelope_find(router->envelopes, ROWS_WITHIN_RUN, route->line.text, &route->match);
}

static bool row_counts(struct router *router, const struct route *route)
{
    const struct envelope *const row = route->match.envelope;
    const struct span name = route->match.stream;
    return !(row->traits & ENVELOPE_STAMPED && route->line.clock.wall < 0 &&
             !(row->traits & (ENVELOPE_FAILED | ENVELOPE_STOPPED))) &&
           !prefix_varies(name) && !(name.length && route->stream->echo == ECHO_BETWEEN_RULES) &&
           !(row->traits & ENVELOPE_KNOWN && !stream_find_child(&router->streams, route->stream, row->system, name));
}

static void strip_own_prefix(struct router *router, struct route *route)
{
    if (!router->own_prefix || route->own_prefix_taken || !pattern_match(router->own_prefix, route->line.text))
        return;
    const struct span name = pattern_group(router->own_prefix, "stream");
    route->line.text = span_from(route->line.text, pattern_end(router->own_prefix));
    route->own_prefix_taken = route->line.has_prefix = true;
    if (name.length)
        enter(route, stream_child(&router->streams, route->stream, "", name, 0));
}

static void remove_indent(struct stream *stream, struct line *line)
{
    const size_t indent = line->text.length - span_trim_start(line->text).length;
    if (stream->activity == ACTIVITY_IDLE)
        stream->indent = indent;
    line->text = span_from(line->text, indent < stream->indent ? indent : stream->indent);
}

static void set_clock(struct line *line, const struct line_clock *clock)
{
    if (clock->time >= 0)
        line->clock = (struct line_clock){clock->time, clock->wall >= 0 ? clock->wall : line->clock.wall, clock->early};
}

static void strip_row(struct router *router, struct route *route)
{
    const struct envelope_match *const match = &route->match;
    const struct envelope *const row = match->envelope;
    route->line.text = match->rest;
    route->line.has_prefix = true;
    route->may_repeat |= match->clock.early;
    set_clock(&route->line, &match->clock);
    if (row->traits & ENVELOPE_INDENTS)
        remove_indent(route->stream, &route->line);
    if (row->traits & ENVELOPE_TAILED)
        route->stream->shows_builds = true;
    if (match->stream.length)
        enter(route, stream_child(&router->streams, route->stream, row->system, match->stream,
                                  row->traits & ENVELOPE_ENV ? match->first_field : 0));
    else
        route->layers.rows[route->layers.count++] = row;
}

/* What a run prints is never a prefix, and what a wrapper repeats must stay where it is known for an echo. */
static bool takes_prefix(const struct stream *stream)
{
    return stream->activity == ACTIVITY_IDLE && stream->echo <= ECHO_AWAITED;
}

static bool strip_prefix(struct router *router, struct route *route, const struct prefix *prefix)
{
    struct line_clock clock;
    if (!prefix_take(prefix, &route->line.text, &clock))
        return false;
    if (route->line.clock.time < 0 || clock.wall >= 0)
        set_clock(&route->line, &clock);
    route->line.has_prefix = true;
    struct stream *const parent = route->stream;
    enter(route, stream_child(&router->streams, parent, "learned", span_of(prefix->shape), 0));
    if (route->stream && (!parent->prefixed_run || parent->prefixed_run->activity == ACTIVITY_IDLE))
        parent->prefixed_run = route->stream;
    return true;
}

static bool strip_learned(struct router *router, struct route *route)
{
    struct stream *const stream = route->stream;
    if (!(stream->prefix_count || router->candidate) || !takes_prefix(stream))
        return false;
    for (size_t i = 0; i < stream->prefix_count; i++)
        if (strip_prefix(router, route, &stream->prefixes[i]))
            return true;
    if (!router->candidate || route->learned != router->candidate_depth ||
        !strip_prefix(router, route, router->candidate))
        return false;
    stream_add_prefix(stream, router->candidate);
    const struct line_sink *const sink = router->streams.sink;
    char rule[sizeof "prefix " + sizeof router->candidate->shape];
    if (sink->explain && snprintf(rule, sizeof rule, "prefix %s", router->candidate->shape) > 0)
        sink->explain(sink->user, route->line.number, NO_SPAN, ROLE_TEXT, rule);
    return true;
}

static bool starts_with_runs_anchor(const struct router *router, struct span text)
{
    const struct anchor anchor = sink_find_anchor(router->streams.sink, text);
    return !anchor.start && anchor.is_of_run;
}

/* A harness may number the results of a run and leave its report as it is. A runner's own line shows that. */
static void follow_run(const struct router *router, struct route *route)
{
    struct stream *const stream = route->stream;
    if (stream->activity != ACTIVITY_IDLE || stream->prefixed_run->activity == ACTIVITY_IDLE) {
        stream->prefixed_run = NULL;
        stream->run_has_gaps = false;
    } else if (stream->run_has_gaps || starts_with_runs_anchor(router, route->line.text)) {
        stream->run_has_gaps = true;
        enter(route, stream->prefixed_run);
    }
}

static void descend(struct router *router, struct route *route, const struct piece *piece)
{
    route->line = (struct line){piece->text,       piece->number,     piece->clock, router->envelopes,
                                piece->unfinished, piece->may_be_cut, false,        false};
    route->is_marker = route->may_repeat = route->own_prefix_taken = false;
    route->learned = 0;
    enter(route, &router->streams.root);
    for (size_t depth = 0; route->stream && depth < DEEPEST_NESTING; depth++) {
        strip_own_prefix(router, route);
        if (!route->stream)
            return;
        if (find_row(router, route) && row_counts(router, route)) {
            route->is_marker = route->match.envelope->action != ENVELOPE_STRIP;
            if (route->is_marker)
                return;
            strip_row(router, route);
        } else if (strip_learned(router, route)) {
            route->learned++;
        } else {
            return;
        }
    }
}

static void remember_layers(struct stream *stream, const struct layers *layers)
{
    if (stream->activity != ACTIVITY_IDLE)
        return;
    bool is_same = stream->latest.count == layers->count;
    for (size_t i = 0; is_same && i < layers->count; i++)
        is_same = stream->latest.rows[i] == layers->rows[i];
    if (!is_same) {
        stream->latest = *layers;
        stream->streak = 0;
    }
    if (++stream->streak == LINES_FOR_A_HABIT)
        stream->usual = *layers;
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

static void deliver(struct router *router, struct route *route, const struct piece *piece)
{
    if (route->stream->prefixed_run && !route->is_marker)
        follow_run(router, route);
    struct stream *stream = route->stream;
    if (route->is_marker && !(stream = marker_obey(&router->streams, stream, &route->match, &route->line)))
        return;
    if (piece->after_return && !route->line.has_prefix && router->streams.latest) {
        stream = router->streams.latest;
        if (route->line.clock.time < 0)
            route->line.clock = router->latest_clock;
    } else {
        remember_layers(stream, &route->layers);
        remove_margin(stream, &route->line);
    }
    const char *repeater = stream->echo == ECHO_NONE ? NULL : marker_find_echo(stream, &route->line);
    if (!repeater && route->may_repeat && !remove_repetition(stream, &route->line))
        repeater = "BuildKit";
    if (repeater) {
        piece_explain(router->streams.sink, piece, ROLE_ECHO, repeater);
        return;
    }
    route->line.is_plain = piece->plain_length && piece->plain_length == route->line.text.length;
    marker_withdraw_end(stream, &route->line, router->streams.sink);
    stream_deliver(&router->streams, stream, &route->line);
    router->latest_clock = route->line.clock;
    router->context->activity = stream->activity;
    if (!piece->before_return)
        stream_tree_sweep(&router->streams);
}

static struct destination destination_of(const struct route *route)
{
    return (struct destination){route->stream, route->line.text, route->learned,
                                route->stream && !route->is_marker && takes_prefix(route->stream)};
}

struct destination router_locate(struct router *router, const struct piece *piece)
{
    struct route route;
    descend(router, &route, piece);
    return destination_of(&route);
}

void router_read(struct router *router, const struct piece *piece)
{
    struct route route;
    descend(router, &route, piece);
    if (route.stream)
        deliver(router, &route, piece);
}

bool router_read_if_busy(struct router *router, const struct piece *piece, struct destination *destination)
{
    struct route route;
    descend(router, &route, piece);
    if (!route.stream || route.stream->activity == ACTIVITY_IDLE) {
        *destination = destination_of(&route);
        return false;
    }
    deliver(router, &route, piece);
    return true;
}

struct span line_unwrapped(const struct line *line)
{
    struct span text = line->text;
    struct envelope_match match;
    for (size_t depth = 0; depth < DEEPEST_NESTING && envelope_find(line->envelopes, ROWS_ALL, text, &match) &&
                           match.envelope->action == ENVELOPE_STRIP && !(match.envelope->traits & ENVELOPE_KNOWN);
         depth++)
        text = match.rest;
    return text;
}

void router_free(struct router *router)
{
    stream_tree_free(&router->streams);
    pattern_free(router->own_prefix);
}
