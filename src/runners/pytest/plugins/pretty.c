/* pytest-pretty: a line of its own after each failure, and a table in place of the short summary. Its closing lines
 * are read in results.c. */
#include "runners/pytest/node.h"
#include "runners/pytest/plugins.h"
#include "runners/pytest/report.h"
#include "runners/pytest/summary.h"

#define ELLIPSIS "\xE2\x80\xA6"

enum { MOST_PIECES = 8, RIGHT_MARGIN = 9, USUAL_WIDTH = 80 };

/* "tests/test_a.py:21 TestA.test_b - the start of the message…" */
static const char failure_pattern[] = "^(?<file>[^\\s:]+\\.\\w++):(?:\\d++|None) "
                                      "(?<title>(?:\\[doctest\\] )?[\\w.\\x80-\\xff]++(?:\\[.*?\\])?)"
                                      "(?: - (?<message>.*?)" ELLIPSIS ")? *+$";

static bool read_failure(struct pytest *parser, struct event_sink *sink, struct span text)
{
    const struct pattern *match = patterns_match(sink->patterns, failure_pattern, text);
    if (!match)
        return false;
    const enum tg_status status = parser->failure_shown;
    parser->failure_shown = TG_PASSED;
    if (parser->progress == PROGRESS_VERBOSE)
        return EMIT(sink, EVENT_DECORATION, .rule = RULE("pretty.failure"));
    /* Its file is where the test is defined, which for an inherited one is not that of the id. */
    node_from_title(sink->scratch, parser->dots ? buffer_span(&parser->dots_file) : pattern_group(match, "file"),
                    pattern_group(match, "title"));
    /* The ellipsis is always there, but the message was cut only if the line is as long as it may be. */
    buffer_set(&parser->held, pattern_group(match, "message"));
    if (parser->held.length &&
        text.length + RIGHT_MARGIN >= (parser->header_width ? parser->header_width : USUAL_WIDTH))
        buffer_add_text(&parser->held, "...");
    struct event event = {EVENT_SUMMARY,
                          CONFIDENCE_ALONE,
                          status,
                          .rule = RULE("pretty.failure"),
                          .test.name = buffer_span(sink->scratch),
                          .output = buffer_span(&parser->held)};
    pytest_summary_split_message(&event);
    return sink->take(sink, &event);
}

/* "id FAILED [ 50%] [ 50%]" */
static bool read_doubled_marker(struct pytest *parser, struct event_sink *sink, const struct line *line)
{
    const size_t length = strlen(" [ 50%]");
    struct line shorter = *line;
    shorter.text = span_head(line->text, line->text.length - length);
    if (span_last(shorter.text) != ']' || !span_ends(line->text, "%]") ||
        !span_ends_span(shorter.text, span_from(line->text, shorter.text.length)) || line->text.length < 2 * length ||
        span_at(shorter.text, shorter.text.length - length - 1) == ']')
        return false;
    pytest_read_in_session(parser, sink, &shorter);
    return true;
}

/* Nothing ends a failure's line, so the next result can follow it, and that result's own failure in turn. Gives the
 * length of the first piece, or NOT_FOUND if there is only one. */
static size_t find_second_piece(const struct pytest *parser, struct event_sink *sink, struct span text)
{
    const size_t ellipsis = span_find(text, 0, ELLIPSIS);
    if (ellipsis == NOT_FOUND)
        return NOT_FOUND;
    const struct span first = span_head(text, ellipsis + strlen(ELLIPSIS));
    if (parser->failure_shown && patterns_match(sink->patterns, failure_pattern, first))
        return first.length < span_trim_end(text).length ? first.length : NOT_FOUND;
    const size_t marker = span_find(first, 0, "%]");
    return marker != NOT_FOUND && patterns_match(sink->patterns, failure_pattern, span_from(first, marker + 2))
               ? marker + 2
               : NOT_FOUND;
}

static bool read_pieces(struct pytest *parser, struct plugin_state *depth, struct event_sink *sink,
                        const struct line *line)
{
    const size_t second = depth->value < MOST_PIECES ? find_second_piece(parser, sink, line->text) : NOT_FOUND;
    if (second == NOT_FOUND)
        return false;
    struct line piece = *line;
    const unsigned outer = depth->value++;
    piece.text = span_head(line->text, second);
    pytest_read_in_session(parser, sink, &piece);
    piece.text = span_from(line->text, second);
    pytest_read_in_session(parser, sink, &piece);
    depth->value = outer;
    return true;
}

static bool read_line(struct pytest *parser, struct plugin_state *state, struct event_sink *sink,
                      const struct line *line)
{
    if (!parser->part &&
        (read_pieces(parser, state, sink, line) || (parser->failure_shown && read_failure(parser, sink, line->text)) ||
         read_doubled_marker(parser, sink, line)))
        return true;
    if (span_at(line->text, 0) != ' ' || !span_is(span_trim(line->text), "Summary of Failures") ||
        (!parser->part && sink->view.is_running))
        return false;
    pytest_report_start_part(parser, sink, PART_OTHER, RULE("pretty.table"));
    return true;
}

const struct plugin pretty_plugin = {.read = read_line};
