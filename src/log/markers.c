#include "log/markers.h"

static struct stream_end end_of(const struct envelope_match *marker, const struct line *line)
{
    const unsigned traits = marker->envelope->traits;
    if (!(traits & (ENVELOPE_UNCOLLECTED | ENVELOPE_FAILED | ENVELOPE_STOPPED)))
        return QUIET_END;
    struct span words = span_trim(line->text);
    span_skip(&words, "##[error]");
    return (struct stream_end){traits & ENVELOPE_STOPPED  ? END_STOPPED
                               : traits & ENVELOPE_FAILED ? END_FAILED
                                                          : END_UNCOLLECTED,
                               words, line->number, traits & ENVELOPE_UNCOLLECTED};
}

/* NULL if the marker names no stream, or one that has printed nothing. */
static struct stream *child_named(struct stream_tree *tree, const struct stream *stream,
                                  const struct envelope_match *marker)
{
    return marker->stream.length ? stream_find_child(tree, stream, marker->envelope->system, marker->stream) : NULL;
}

static void begin_step(struct stream_tree *tree, struct stream *stream)
{
    if (stream->busy_count && stream->noted.end.kind == END_QUIET)
        stream->in_later_step = true;
    else
        stream_end(tree, stream, &QUIET_END);
}

/* For output that is printed only after its end was told. */
static void foretell_end(struct stream *stream, const struct stream_end *end)
{
    stream_note_end(stream, end);
    stream->noted.is_certain = true;
}

/* Whether CTest's own lines can come now. Within a run they are a test's, unless CTest is printing that run. */
static bool resume_ctest(struct stream_tree *tree, struct stream *stream)
{
    if (stream->noted.is_certain)
        stream_end(tree, stream, &QUIET_END);
    if (stream->echo == ECHO_UNPREFIXED)
        stream->echo = ECHO_NONE;
    return stream->activity == ACTIVITY_IDLE;
}

/* "1/2 Test #7: python ....***Failed    0.31 sec" */
static void end_ctest_program(struct stream_tree *tree, struct stream *stream, const struct envelope_match *marker,
                              const struct line *line)
{
    struct stream_end end = QUIET_END;
    if (span_contains(marker->rest, "***Timeout") || span_contains(marker->rest, "***Exception"))
        end = (struct stream_end){END_STOPPED, span_trim(line->text), .line = line->number};
    else if (span_contains(marker->rest, "***Failed"))
        end = (struct stream_end){END_FAILED, span_trim(line->text), .line = line->number};
    struct stream *const program = child_named(tree, stream, marker);
    const bool was_shown = program && program->reader;
    if (end.kind != END_QUIET && program && program->was_busy)
        stream->echo = ECHO_UNPREFIXED;
    if (program)
        stream_end(tree, program, &end);
    if (end.kind != END_QUIET && !was_shown) {
        stream_end(tree, stream, &QUIET_END);
        foretell_end(stream, &end);
    }
}

static struct stream *tail_of(struct stream_tree *tree, struct stream *stream)
{
    return stream_child(tree, stream, "Nix tail", NO_SPAN, 0);
}

static void end_build(struct stream_tree *tree, struct stream *stream, struct stream *build,
                      const struct stream_end *end)
{
    if (build)
        stream_end(tree, build, end);
    else if (stream->activity != ACTIVITY_IDLE)
        stream_note_end(stream, end);
    struct stream *const tail = tail_of(tree, stream);
    if (tail) {
        stream_end(tree, tail, &QUIET_END);
        foretell_end(tail, end);
    }
}

static struct stream *consume(const struct stream_tree *tree, const struct envelope_match *marker,
                              const struct line *line, enum role role)
{
    if (tree->sink->explain)
        tree->sink->explain(tree->sink->user, line->number, line->text, role, marker->envelope->system);
    return NULL;
}

/* Nix quotes the tail of a failed build whether or not it has shown the build's log. */
static struct stream *read_tail(struct stream_tree *tree, struct stream *stream, const struct envelope_match *marker,
                                struct line *line)
{
    if (stream->activity != ACTIVITY_IDLE) {
        if (stream->noted.end.kind == END_QUIET)
            return stream;
        stream_end(tree, stream, &QUIET_END);
    }
    if (stream->shows_builds)
        return consume(tree, marker, line, ROLE_ECHO);
    line->text = marker->rest;
    return tail_of(tree, stream);
}

struct stream *marker_obey(struct stream_tree *tree, struct stream *stream, const struct envelope_match *marker,
                           struct line *line)
{
    const struct stream_end end = end_of(marker, line);
    struct stream *const child = child_named(tree, stream, marker);
    const bool lacks_stamp = marker->envelope->traits & ENVELOPE_STAMPED && line->clock.wall < 0;
    switch (lacks_stamp ? ENVELOPE_REASON : marker->envelope->action) {
    case ENVELOPE_ANNOTATION:
        if (stream->echo == ECHO_NONE || stream->echo == ECHO_ANNOTATION)
            stream->echo = ECHO_AFTER_ANNOTATION;
        line->text = marker->rest;
        return stream;
    case ENVELOPE_STRIP:
    case ENVELOPE_UNMARK:
        line->text = marker->rest;
        return stream;
    case ENVELOPE_DROP:
        break;
    case ENVELOPE_END_AND_TAIL:
        stream->echo = ECHO_AWAITED;
        /* fall through */
    case ENVELOPE_END:
        if (!marker->stream.length)
            stream_end(tree, stream, &end);
        else if (child)
            stream_end(tree, child, &end);
        break;
    case ENVELOPE_OUTCOME:
        if (stream->waiting_count) {
            if (end.kind == END_QUIET)
                stream->waiting_end.end = end;
            stream_close_waiting(tree, stream, &end);
            break;
        }
        /* fall through */
    case ENVELOPE_REASON:
        stream_note_end(stream, &end);
        span_skip(&line->text, "##[error]");
        return stream;
    case ENVELOPE_NEXT_STEP:
        begin_step(tree, stream);
        return stream;
    case ENVELOPE_END_UNTOLD:
        stream_end_untold(tree, stream);
        break;
    case ENVELOPE_TAIL_RULE:
        if (stream->echo != ECHO_AWAITED && stream->echo != ECHO_BETWEEN_RULES)
            return stream;
        stream->echo = stream->echo == ECHO_AWAITED ? ECHO_AFTER_RULE : ECHO_AWAITED;
        break;
    case ENVELOPE_PAUSE:
        if (child)
            child->paused = true;
        break;
    case ENVELOPE_TEST_START:
        if (resume_ctest(tree, stream) && marker->stream.length)
            stream_child(tree, stream, marker->envelope->system, marker->stream, 0);
        return stream;
    case ENVELOPE_TEST_END:
        if (!resume_ctest(tree, stream))
            return stream;
        end_ctest_program(tree, stream, marker, line);
        break;
    case ENVELOPE_BUILDS_START:
        stream->shows_builds = false;
        return stream;
    case ENVELOPE_BUILD_END:
        end_build(tree, stream, child, &end);
        return stream;
    case ENVELOPE_BUILD_TAIL:
        return read_tail(tree, stream, marker, line);
    }
    return consume(tree, marker, line, ROLE_MARKER);
}

const char *marker_find_echo(struct stream *stream, const struct line *line)
{
    const bool is_stamped = line->clock.wall >= 0;
    if (stream->echo == ECHO_AFTER_RULE)
        stream->echo = span_starts(span_trim_start(line->text), "> ") ? ECHO_BETWEEN_RULES : ECHO_AWAITED;
    else if (stream->echo == ECHO_AFTER_ANNOTATION && !is_stamped)
        stream->echo = span_starts(line->text, "In the log: ") ? ECHO_ANNOTATION : ECHO_NONE;
    else if (stream->echo == ECHO_ANNOTATION && is_stamped)
        stream->echo = ECHO_NONE;
    return stream->echo == ECHO_BETWEEN_RULES ? "BuildKit"
           : stream->echo == ECHO_UNPREFIXED  ? "CTest"
           : stream->echo == ECHO_ANNOTATION  ? "testglean's annotation"
                                              : NULL;
}

void marker_withdraw_end(struct stream *stream, const struct line *line, const struct line_sink *sink)
{
    for (; stream; stream = stream->parent) {
        if (!stream->in_later_step && (stream->noted.end.kind == END_QUIET || stream->noted.is_certain))
            continue;
        const struct anchor anchor = sink_find_anchor(sink, span_trim_start(line->text));
        if (anchor.start || !anchor.is_of_run)
            return;
        stream->in_later_step = false;
        stream->noted.end = QUIET_END;
    }
}
