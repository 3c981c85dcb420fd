#include "runners/pytest/report.h"

#include "base/memory.h"
#include "runners/pytest/node.h"
#include "runners/pytest/summary.h"
#include "runners/pytest/verbose.h"

struct span rule_title(struct span text, char mark)
{
    text = span_trim_end(text);
    if (span_last(text) != mark || text.start[0] != mark)
        return NO_SPAN;
    while (span_last(text) == mark)
        text.length--;
    while (span_at(text, 0) == mark)
        text = span_from(text, 1);
    return span_skip(&text, " ") && span_chop(&text, " ") ? text : NO_SPAN;
}

enum part pytest_part_of(struct span text)
{
    static const struct {
        const char *title;
        enum part part;
    } parts[] = {{"RERUNS", PART_RERUNS},
                 {"ERRORS", PART_ERRORS},
                 {"FAILURES", PART_FAILURES},
                 {"XFAILURES", PART_PASSES},
                 {"PASSES", PART_PASSES},
                 {"XPASSES", PART_PASSES},
                 {"short test summary info", PART_SUMMARY},
                 {"rerun test summary info", PART_SUMMARY},
                 {"warnings summary", PART_OTHER},
                 {"warnings summary (final)", PART_OTHER}};
    const struct span title = rule_title(text, '=');
    for (size_t i = 0; title.length && i < COUNT_OF(parts); i++)
        if (span_is(title, parts[i].title))
            return parts[i].part;
    return span_starts(title, "slowest ") && span_ends(title, " durations") ? PART_DURATIONS : PART_NONE;
}

void pytest_report_start_part(struct pytest *parser, struct event_sink *sink, enum part part, const char *rule)
{
    pytest_verbose_end(parser, sink);
    parser->part = part;
    parser->section = SECTION_NONE;
    parser->is_inline = false;
    parser->interrupt_line = 0;
    EMIT(sink, EVENT_REPORT, CONFIDENCE_CERTAIN, .rule = rule);
}

void pytest_report_start_section(struct pytest *parser, struct event_sink *sink, struct span heading, const char *rule)
{
    struct event event = {EVENT_FAILURE_HEADING,
                          CONFIDENCE_CERTAIN,
                          parser->part == PART_PASSES   ? TG_PASSED
                          : parser->part == PART_ERRORS ? TG_ERRORED
                                                        : TG_FAILED,
                          parser->part == PART_RERUNS ? TRAIT_RETRY : 0,
                          rule,
                          .text = heading};
    struct span title = heading;
    if (span_skip(&title, "ERROR at setup of "))
        event.traits |= TRAIT_SETUP;
    else if (span_skip(&title, "ERROR at teardown of "))
        event.traits |= TRAIT_TEARDOWN;
    else if (span_skip(&title, "ERROR collecting "))
        event.traits |= TRAIT_COLLECTION;
    else
        span_skip(&title, "ERROR at call of ");
    event.output = event.test.name = title;
    /* A subtest's description follows its test's title. */
    if (!span_skip(&event.test.name, "[doctest] ") && !(event.traits & TRAIT_COLLECTION) &&
        span_at(title, node_length(title)) == ' ' &&
        span_starts_among(span_from(title, node_length(title) + 1), "[(")) {
        event.output.length = node_length(title);
        event.traits |= TRAIT_SUBTEST;
    }
    parser->section = SECTION_TRACEBACK;
    parser->is_untitled = !heading.length;
    parser->interrupt_line = 0;
    parser->has_sections |= parser->part != PART_PASSES;
    sink->take(sink, &event);
}

void pytest_report_start_inline(struct pytest *parser, struct event_sink *sink, struct span heading, const char *rule)
{
    pytest_verbose_end(parser, sink);
    parser->part = span_starts(heading, "ERROR ") ? PART_ERRORS : PART_FAILURES;
    parser->is_inline = true;
    parser->failure_shown = TG_PASSED;
    pytest_report_start_section(parser, sink, heading, rule);
}

void pytest_report_end_inline(struct pytest *parser, struct event_sink *sink)
{
    if (parser->is_inline)
        pytest_report_start_part(parser, sink, PART_NONE, NULL);
}

void pytest_report_start_attempt(struct pytest *parser, struct event_sink *sink, struct span name, const char *rule)
{
    parser->part = PART_RERUNS;
    pytest_report_start_section(parser, sink, name, rule);
}

static bool has_width(struct span text, size_t width)
{
    size_t columns = 0;
    for (size_t i = 0; i < text.length; i++)
        columns += !is_utf8_continuation(text.start[i]);
    return columns + 4 >= width && (columns <= width + 4 || text.start[1] == ' ');
}

static bool has_title(struct span text)
{
    const struct span title = rule_title(text, '_');
    return span_count_leading(title, "_ ") < title.length;
}

bool pytest_report_fits_title(const struct pytest *parser, struct span text)
{
    return has_title(text) && (!parser->header_width || has_width(span_trim_end(text), parser->header_width));
}

/* A long title keeps one underscore on each side; "_ _ _ _" divides the frames of a traceback. */
bool pytest_report_is_title(const struct pytest *parser, struct span text)
{
    return parser->part >= PART_RERUNS && parser->part <= PART_PASSES && !parser->is_inline && !parser->closing_line &&
           has_title(text) && (!parser->section || has_width(span_trim_end(text), parser->width));
}

void pytest_report_add_text(const struct pytest *parser, struct event_sink *sink, struct span text)
{
    EMIT(sink,
         parser->section == SECTION_CAPTURED ? EVENT_CAPTURED
         : parser->section                   ? EVENT_TRACEBACK
                                             : EVENT_OUTPUT,
         .text = text);
}

/* --tb=line has no titles: each failure ends in "path:line: message". */
static bool read_untitled(struct pytest *parser, struct event_sink *sink, struct span text)
{
    static const char last_line_pattern[] = "^[^ >:][^:]*+(?::\\\\[^:]++)?:\\d++: .";
    if (!parser->section && parser->part == PART_FAILURES && text.length &&
        (sink->view.traits & TRAIT_HEADER || parser->progress)) {
        pytest_report_start_section(parser, sink, NO_SPAN, RULE("pytest.untitled-failure"));
    }
    if (!parser->section || !parser->is_untitled || !patterns_match(sink->patterns, last_line_pattern, text))
        return false;
    EMIT(sink, EVENT_TRACEBACK, .text = text);
    EMIT(sink, EVENT_REPORT);
    parser->section = SECTION_NONE;
    return true;
}

/* A subtest's message can hold a line break, which leaves its title without the second half of the rule. */
static bool read_broken_title(struct pytest *parser, struct event_sink *sink, struct span text)
{
    static const char title_pattern[] = "^_++ (?<title>[\\w.]*?test[\\w.]*+(?:\\[.*?\\])? \\[.*+)(?<!_)$";
    const struct pattern *match = parser->part == PART_FAILURES && !parser->is_inline && span_at(text, 0) == '_'
                                      ? patterns_match(sink->patterns, title_pattern, span_trim_end(text))
                                      : NULL;
    if (match)
        pytest_report_start_section(parser, sink, pattern_group(match, "title"), RULE("pytest.broken-heading"));
    return match;
}

static void read_section(struct pytest *parser, struct event_sink *sink, struct span text)
{
    const struct span note = rule_title(text, '-');
    if (pytest_report_is_title(parser, text)) {
        pytest_report_start_section(parser, sink, rule_title(text, '_'), RULE("pytest.heading"));
    } else if (span_starts(note, "generated ") || span_starts(note, "Generated ") || span_starts(note, "benchmark")) {
        /* Such notes come straight after the last section. */
        pytest_report_start_part(parser, sink, PART_OTHER, RULE("pytest.note-after-sections"));
    } else if (!read_broken_title(parser, sink, text) && !read_untitled(parser, sink, text)) {
        if (parser->section && span_starts(note, "Captured "))
            parser->section = SECTION_CAPTURED;
        pytest_report_add_text(parser, sink, text);
    }
}

void pytest_report_read(struct pytest *parser, struct event_sink *sink, const struct line *line)
{
    if (parser->part != PART_SUMMARY && parser->part != PART_DURATIONS)
        read_section(parser, sink, line->text);
    else if (parser->part == PART_SUMMARY ? !pytest_summary_read(parser, sink, line)
                                          : !pytest_durations_read(sink, line->text))
        EMIT(sink, parser->summary_has_message ? EVENT_TRACEBACK : EVENT_OUTPUT, .text = line->text);
}
