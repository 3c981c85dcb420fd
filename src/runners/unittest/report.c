#include "runners/unittest/report.h"

#include "runners/unittest/copy.h"
#include "runners/unittest/dialects.h"

#include <limits.h>

enum { RULE_LENGTH = 70, LONGEST_HEADING = 8 };

static const char heading_pattern[] = "^(?:(?<failed>FAIL)|(?<errored>ERROR)|UNEXPECTED SUCCESS)"
                                      "(?: \\[(?<seconds>[\\d.]++)s\\])?: (?<name>.++)";

/* '=' or '-' if the line ends in the runner's rule. Output without a line break can stand before it. */
static char rule_of(struct span text)
{
    text = span_trim_end(text);
    const char mark = span_last(text);
    if ((mark != '=' && mark != '-') || text.length < RULE_LENGTH)
        return '\0';
    const size_t start = text.length - RULE_LENGTH;
    if (span_count_leading(span_from(text, start), mark == '=' ? "=" : "-") != RULE_LENGTH ||
        span_at(text, start - 1) == mark)
        return '\0';
    return mark;
}

static bool is_in_section(const struct unittest *parser)
{
    return parser->phase == PHASE_TRACEBACK || parser->phase == PHASE_CAPTURED;
}

static bool read_heading(struct unittest *parser, struct event_sink *sink, struct span text)
{
    const struct pattern *match = patterns_match(sink->patterns, heading_pattern, text);
    if (!match)
        return false;
    struct name name = name_of(pattern_group(match, "name"));
    dialects_correct_heading(parser, pattern_group(match, "name"), &name);
    const char *const nameless = dialects_heading_names_no_test(name.test.name);
    struct event event = {nameless ? EVENT_REPORT : EVENT_FAILURE_HEADING,
                          CONFIDENCE_ALONE,
                          TG_XPASSED,
                          (name.after.length ? TRAIT_SUBTEST : 0U) | (name.is_fixture ? TRAIT_FIXTURE : 0U),
                          nameless    ? nameless
                          : name.rule ? name.rule
                                      : RULE("unittest.heading"),
                          .test = name.test,
                          .text = text};
    if (pattern_group(match, "failed").length || pattern_group(match, "errored").length)
        event.status = pattern_group(match, "failed").length ? TG_FAILED : TG_ERRORED;
    struct span seconds = pattern_group(match, "seconds");
    event.has_duration = span_take_decimal(&seconds, &event.duration);
    buffer_set(&parser->held.text, pattern_group(match, "name"));
    if (event.status != TG_XPASSED)
        parser->follow_captured = parser->follow_captured << 1U | (parser->phase == PHASE_CAPTURED);
    parser->phase = nameless || event.status == TG_XPASSED ? PHASE_SUCCESSES : PHASE_HEADING;
    parser->held_rule = '\0';
    parser->held.line = parser->heading_lines = 0;
    sink->take(sink, &event);
    return true;
}

/* Between the heading and its rule stands the docstring. */
static void read_docstring(struct unittest *parser, struct event_sink *sink, struct span text)
{
    struct span doctest = span_trim_end(text);
    if (span_skip(&doctest, "Doctest: "))
        EMIT(sink, EVENT_DESCRIPTION, .rule = RULE("unittest.doctest-heading"),
             .test = name_of_doctest(buffer_span(&parser->held.text), doctest).test, .text = span_trim(text));
    else
        EMIT(sink, EVENT_DESCRIPTION, .rule = RULE("unittest.heading-docstring"), .text = span_trim(text));
    if (++parser->heading_lines == LONGEST_HEADING)
        parser->phase = PHASE_TRACEBACK;
}

/* "0.012s     test_a (m.T.test_a)" */
static void read_duration(struct event_sink *sink, struct span text)
{
    double seconds = 0;
    if (span_take_decimal(&text, &seconds) && span_skip(&text, "s "))
        EMIT(sink, EVENT_DURATION, .rule = RULE("unittest.duration"), .test = name_of(span_trim(text)).test,
             .duration = seconds, .has_duration = true);
}

void unittest_report_add_text(struct unittest *parser, struct event_sink *sink, struct span text, size_t line)
{
    const char *const rule =
        starts_captured_output(text) ? RULE("unittest.captured") : dialects_start_captured_output(text);
    if (rule && is_in_section(parser))
        parser->phase = PHASE_CAPTURED;
    struct name name = {0};
    if (parser->phase == PHASE_CAPTURED)
        EMIT(sink, EVENT_CAPTURED, .rule = rule, .line = line,
             .test = name_find(text, &name) ? name.test : (struct test_name){NO_SPAN, NO_SPAN}, .text = text);
    else
        EMIT(sink, parser->phase == PHASE_TRACEBACK ? EVENT_TRACEBACK : EVENT_OUTPUT, .line = line, .text = text);
}

void unittest_report_leave_quoted_run(struct unittest *parser, size_t headings)
{
    if (!headings || headings >= sizeof parser->follow_captured * CHAR_BIT)
        return;
    if (parser->follow_captured >> (headings - 1) & 1U)
        parser->phase = PHASE_CAPTURED;
    parser->follow_captured >>= headings;
}

/* No heading or count followed the rule, so it was text. */
static void release_rule(struct unittest *parser, struct event_sink *sink)
{
    const size_t length = parser->held_rule_length;
    if (parser->held_rule && (is_in_section(parser) || length < RULE_LENGTH)) {
        char rule[RULE_LENGTH];
        unittest_report_add_text(parser, sink, (struct span){memset(rule, parser->held_rule, length), length}, 0);
    }
    parser->held_rule = '\0';
}

static bool hold_short_rule(struct unittest *parser, struct event_sink *sink, struct span text)
{
    text = span_trim_end(text);
    const char *const rule = span_last(text) == '-' && text.length < RULE_LENGTH && parser->phase != PHASE_HEADING
                                 ? dialects_find_short_rule(text)
                                 : NULL;
    if (!rule)
        return false;
    parser->held_rule = '-';
    parser->held_rule_length = text.length;
    if (sink->view.is_open)
        EMIT(sink, EVENT_DECORATION, .rule = rule);
    return true;
}

bool unittest_report_read(struct unittest *parser, struct event_sink *sink, const struct line *line)
{
    const struct span text = line->text;
    if (!text.length && (parser->held_rule || parser->phase == PHASE_HEADING))
        return true;
    if ((parser->held_rule == '=' || (parser->phase == PHASE_SUCCESSES && span_starts(text, "UNEXPECTED"))) &&
        read_heading(parser, sink, span_trim_end(text)))
        return true;
    release_rule(parser, sink);
    if (hold_short_rule(parser, sink, text))
        return true;

    const char rule = rule_of(text);
    if (rule == '-' && parser->phase == PHASE_HEADING) {
        parser->phase = PHASE_TRACEBACK;
        EMIT(sink, EVENT_DECORATION, .rule = RULE("unittest.rule"));
    } else if (rule) {
        const struct span before = span_head(text, span_trim_end(text).length - RULE_LENGTH);
        if (before.length && is_in_section(parser))
            unittest_report_add_text(parser, sink, before, 0);
        parser->held_rule = rule;
        parser->held_rule_length = RULE_LENGTH;
        if (!span_trim(before).length && sink->view.is_open)
            EMIT(sink, EVENT_DECORATION, .rule = RULE("unittest.rule"));
        return !span_trim(before).length || parser->phase != PHASE_PROGRESS;
    } else if (span_is(span_trim_end(text), "Slowest test durations")) {
        parser->phase = PHASE_DURATIONS;
        EMIT(sink, EVENT_REPORT, CONFIDENCE_ALONE, .rule = RULE("unittest.durations"));
    } else if (parser->phase == PHASE_HEADING) {
        read_docstring(parser, sink, text);
    } else if (parser->phase == PHASE_DURATIONS) {
        read_duration(sink, text);
    } else if (is_in_section(parser)) {
        unittest_report_add_text(parser, sink, text, 0);
    }
    return parser->phase != PHASE_PROGRESS;
}
