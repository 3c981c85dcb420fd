#include "runners/pytest/verbose.h"

#include "runners/crash.h"
#include "runners/pytest/node.h"

enum { LONGEST_WRAPPED_REASON = 8192 };

#define LINE_DONE ((struct span){0})

static struct span without_bracket(struct span reason)
{
    span_chop(&reason, ")");
    return reason;
}

void pytest_verbose_end(struct pytest *parser, struct event_sink *sink)
{
    if (parser->reason_phase == REASON_GOES_ON)
        EMIT(sink, EVENT_REASON, .text = without_bracket(buffer_span(&parser->reason)));
    parser->reason_phase = REASON_DONE;
}

/* Whether the line went on with a reason, which -vv wraps. */
static bool read_reason(struct pytest *parser, struct event_sink *sink, struct span text)
{
    const bool starts = parser->reason_phase == REASON_MAY_COME;
    if (parser->reason_phase == REASON_DONE || (starts && !span_skip(&text, "(")) ||
        parser->reason.length > LONGEST_WRAPPED_REASON) {
        pytest_verbose_end(parser, sink);
        return false;
    }
    struct span words = text;
    const bool is_marked = marker_chop(&words).is_present && span_last(words) == ')';
    if (!starts && text.length)
        buffer_add_byte(&parser->reason, ' ');
    buffer_add(&parser->reason, span_trim(is_marked ? words : text));
    parser->reason_phase = REASON_GOES_ON;
    EMIT(sink, EVENT_DECORATION, .rule = RULE("pytest.wrapped-reason"));
    if (is_marked || (!parser->has_markers && span_last(span_trim_end(text)) == ')'))
        pytest_verbose_end(parser, sink);
    return true;
}

static void expect_reason(struct pytest *parser, const struct result_line *result)
{
    const struct outcome *outcome = &result->outcome;
    if (outcome->confidence != CONFIDENCE_ALONE || result->marker.is_present || outcome->status < TG_SKIPPED)
        return;
    buffer_set(&parser->reason, outcome->reason);
    if (!outcome->reason.length)
        parser->reason_phase = REASON_MAY_COME;
    else if (outcome->reason_goes_on || parser->has_markers)
        parser->reason_phase = REASON_GOES_ON;
}

static struct event event_of(const struct pytest *parser, const struct result_line *result, unsigned traits)
{
    const struct outcome *outcome = &result->outcome;
    struct event event = {outcome->kind,
                          outcome->confidence,
                          outcome->status,
                          traits,
                          outcome->rule,
                          .text = without_bracket(outcome->reason),
                          .duration = outcome->duration};
    if (result->marker.is_present && outcome->confidence >= CONFIDENCE_AT_END) {
        event.traits |= TRAIT_MARKED;
        event.percent = result->marker.percent;
        if (parser->has_markers || outcome->confidence == CONFIDENCE_ALONE)
            event.confidence = CONFIDENCE_CERTAIN;
    }
    if (event.duration < 0 && event.confidence >= CONFIDENCE_ALONE)
        event.duration = result->marker.is_present ? result->marker.duration : -1;
    event.has_duration = event.duration >= 0;
    if (result->marker.is_present || event.has_duration)
        event.traits &= ~(unsigned)TRAIT_CUT;
    return event;
}

static bool emit_result(struct pytest *parser, struct event_sink *sink, const struct result_line *result,
                        const struct event *event)
{
    if (!event->confidence || !sink->take(sink, event))
        return false;
    if (event->traits & TRAIT_MARKED) {
        parser->has_markers |= result->outcome.confidence == CONFIDENCE_ALONE;
        parser->percent = event->percent;
    }
    parser->failure_shown = event->status == TG_FAILED || event->status == TG_ERRORED ? event->status : TG_PASSED;
    expect_reason(parser, result);
    return true;
}

void pytest_verbose_emit(struct pytest *parser, struct event_sink *sink, struct result_line *result, unsigned traits)
{
    /* Another worker's output can follow an id, whose line is not ended at once. */
    const struct span shorter =
        (sink->view.traits | traits) & TRAIT_PARALLEL ? span_head(result->id, node_length(result->id)) : result->id;
    if (shorter.length < result->id.length && !sink->knows(sink, result->id) && sink->knows(sink, shorter))
        result->id = shorter;
    pytest_verbose_end(parser, sink);
    parser->progress = PROGRESS_VERBOSE;
    const struct event event = event_of(parser, result, traits);
    if (EMIT(sink, EVENT_TEST_START, CONFIDENCE_CERTAIN, .traits = traits & RUN_TRAITS, .rule = RULE("pytest.test"),
             .test.name = result->id, .result = &event))
        emit_result(parser, sink, result, &event);
}

static struct span read_unnamed(struct pytest *parser, struct event_sink *sink, const struct line *line)
{
    if (parser->progress != PROGRESS_VERBOSE || sink->view.traits & TRAIT_PARALLEL)
        return line->text;
    if (read_reason(parser, sink, line->text))
        return LINE_DONE;
    struct span text = line->text;
    struct result_line result = {.marker = marker_chop(&text)};
    result.outcome = outcome_read(text);
    if (result.outcome.kind != EVENT_RESULT && result.outcome.confidence <= CONFIDENCE_WITHIN)
        return line->text;
    const struct event event = event_of(parser, &result, line->unfinished ? TRAIT_CUT : 0);
    return emit_result(parser, sink, &result, &event) && result.outcome.confidence == CONFIDENCE_ALONE ? LINE_DONE
                                                                                                       : line->text;
}

struct span pytest_verbose_read(struct pytest *parser, struct event_sink *sink, const struct line *line)
{
    const bool is_parallel = sink->view.traits & TRAIT_PARALLEL;
    struct result_line result = {.rest = NO_SPAN};
    if (!result_line_from_id(line->text, is_parallel, &result) ||
        (is_parallel && span_trim(result.rest).length && !crash_cause(result.rest).length))
        return read_unnamed(parser, sink, line);
    /* The runner writes a space after an id; without it, the log was cut within the id. */
    if (line->unfinished && span_last(line->text) != ' ' && !result.rest.length)
        return LINE_DONE;
    pytest_verbose_emit(parser, sink, &result, line->unfinished ? TRAIT_CUT : 0);
    return result.outcome.confidence >= CONFIDENCE_ALONE || !result.rest.length ? LINE_DONE : result.rest;
}
