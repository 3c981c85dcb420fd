/* The closing lines of pytest-sugar and pytest-pretty: "Results (0.05s):", then one count a line. Nothing marks their
 * end, so the counts are held until some other line comes. */
#include "runners/pytest/closing.h"
#include "runners/pytest/plugins.h"
#include "runners/pytest/report.h"

enum { LONGEST_COUNTS = 1000 };

/* Of "Results (75.12s):" or "Results (75.12s (0:01:15)):"; else nothing. */
static struct span seconds_of_heading(struct span text)
{
    if (!span_skip(&text, "Results ("))
        return NO_SPAN;
    const struct span seconds = span_head(text, span_count_leading(text, "0123456789."));
    const struct span rest = span_trim_end(span_from(text, seconds.length));
    return span_is(rest, "s):") || (span_starts(rest, "s (") && span_ends(rest, ")):")) ? seconds : NO_SPAN;
}

/* Returns whether they were taken for the session's own. */
static bool emit_counts(struct pytest *parser, struct event_sink *sink)
{
    struct counts counts = {.tests = NOT_FOUND,
                            .line = parser->closing_line,
                            .has_outcome = true,
                            .goes_with_header = sink->view.traits & TRAIT_HEADER};
    struct span text = buffer_span(&parser->held);
    parser->closing_line = 0;
    span_take_decimal(&text, &counts.duration);
    /* Only sugar prints no line when there is nothing to count. */
    if (!text.length && !(sink->view.traits & TRAIT_COARSE_RESULTS))
        return false;
    pytest_closing_add_list(&counts, text);
    return EMIT(sink, EVENT_COUNTS, CONFIDENCE_ALONE, .rule = RULE("results.closing"), .line = parser->held_line,
                .counts = &counts);
}

/* Sugar lists the failed tests under their count: "- tests/test_a.py:22 test_b". Where no traceback was printed, only
 * this tells them from the errors. */
static bool read_failed_test(struct pytest *parser, struct event_sink *sink, struct span text)
{
    if (!span_skip(&text, "- "))
        return false;
    const struct span title = span_from(text, span_find(text, span_find_byte(text, ':'), " "));
    if (parser->has_sections || title.length < 2)
        return EMIT(sink, EVENT_DECORATION, .rule = RULE("results.failed-test"));
    EMIT(sink, EVENT_FAILURE_HEADING, CONFIDENCE_CERTAIN, TG_FAILED, .rule = RULE("results.failed-test"),
         .test.name = span_from(title, 1), .text = span_from(title, 1), .output = span_from(title, 1));
    return true;
}

static bool read_count(struct pytest *parser, struct event_sink *sink, struct span text)
{
    static const char count_pattern[] = "^(?:\\d{1,15} (?:subtests )?[a-z]++|no tests ran|\\S++ tests? collected.*+)$";
    if (parser->held.length + text.length > LONGEST_COUNTS || !patterns_match(sink->patterns, count_pattern, text))
        return false;
    buffer_add_byte(&parser->held, ',');
    buffer_add(&parser->held, text);
    return EMIT(sink, EVENT_DECORATION, .rule = RULE("results.count"));
}

static bool read_line(struct pytest *parser, struct plugin_state *state, struct event_sink *sink,
                      const struct line *line)
{
    (void)state;
    if (parser->closing_line) {
        const struct span text = span_trim(line->text);
        if (read_count(parser, sink, text) ||
            (sink->view.traits & TRAIT_COARSE_RESULTS && read_failed_test(parser, sink, text))) {
            parser->held_line = line->number;
            return true;
        }
        /* A session that is nothing but the heading was none. */
        if (emit_counts(parser, sink) || !(parser->progress || parser->part || sink->view.traits & TRAIT_HEADER))
            return EMIT(sink, EVENT_END);
    }
    const struct span seconds = seconds_of_heading(line->text);
    if (!seconds.length)
        return false;
    buffer_set(&parser->held, seconds);
    parser->closing_line = parser->held_line = line->number;
    return EMIT(sink, EVENT_DECORATION, .rule = RULE("results.heading"));
}

/* Under -q and --tb=no, nothing before it need look like pytest's. */
static bool starts_session(struct span text)
{
    return seconds_of_heading(text).length;
}

static void end_session(struct pytest *parser, struct plugin_state *state, struct event_sink *sink)
{
    (void)state;
    if (parser->closing_line)
        emit_counts(parser, sink);
}

const struct plugin results_plugin = {.starts_session = starts_session, .read = read_line, .end = end_session};
