/* pytest 2 and 3: other status words, "::()" after a class in the report's ids, and long titles without a rule. */
#include "runners/pytest/node.h"
#include "runners/pytest/plugins.h"
#include "runners/pytest/report.h"

static bool take_word(struct span text, struct outcome *outcome)
{
    static const struct status_word word = {"xfail", EVENT_RESULT, TG_XFAILED, RULE("old.xfail")};
    return outcome_take_one_of(text, &word, 1, outcome) && (!outcome->after.length || outcome->after.start[0] == ' ');
}

/* " TestA.test_b[...] " fills the width by itself, or leaves room for one underscore. */
static bool read_bare_title(struct pytest *parser, struct event_sink *sink, struct span text)
{
    static const char title_pattern[] = "^ (?<title>ERROR collecting \\S.*?|(?:ERROR at (?:setup|teardown) of |"
                                        "\\[doctest\\] |(?=[\\w.]*?[Tt]est))[\\w.]++(?:\\[.*\\])?)(?: _)? *+$";
    const struct pattern *match = parser->width && span_trim_end(text).length + 2 >= parser->width
                                      ? patterns_match(sink->patterns, title_pattern, text)
                                      : NULL;
    if (match)
        pytest_report_start_section(parser, sink, pattern_group(match, "title"), RULE("old.bare-title"));
    return match;
}

/* Reads a line of the summary or of the durations as today's pytest would print it. */
static bool read_listed(struct pytest *parser, struct event_sink *sink, const struct line *line)
{
    struct span rest = line->text;
    const char *const word = span_skip(&rest, "FAIL ") ? "FAILED " : span_skip(&rest, "SKIP [") ? "SKIPPED [" : "";
    const struct span names = span_head(rest, span_find_byte(rest, '['));
    /* Today's messages can run over several lines, and then hold anything. */
    if ((!*word && !span_contains(names, "::()::")) || parser->summary_has_failure_message ||
        (span_starts(line->text, "FAIL ") && !span_contains(names, "::")))
        return false;
    struct buffer text = {0};
    buffer_add_text(&text, word);
    node_add_replacing(&text, names, "::()", "");
    buffer_add(&text, span_from(rest, names.length));
    struct line mended = *line;
    mended.text = buffer_span(&text);
    EMIT(sink, EVENT_DECORATION, .rule = RULE("old.summary"));
    pytest_report_read(parser, sink, &mended);
    buffer_free(&text);
    return true;
}

static bool read_line(struct pytest *parser, struct plugin_state *state, struct event_sink *sink,
                      const struct line *line)
{
    /* Until version 7.2, an expected failure's reason has a line of its own. */
    const bool follows_xfail = state->value;
    state->value = parser->part == PART_SUMMARY && span_starts(line->text, "XFAIL ");
    if (follows_xfail && span_starts(line->text, "  ") &&
        EMIT(sink, EVENT_REASON, .rule = RULE("old.xfail-reason"), .text = span_trim(line->text)))
        return true;
    if (parser->part == PART_SUMMARY || parser->part == PART_DURATIONS)
        return read_listed(parser, sink, line);
    return parser->part >= PART_ERRORS && parser->part <= PART_PASSES && span_at(line->text, 0) == ' ' &&
           span_at(line->text, 1) != ' ' && read_bare_title(parser, sink, line->text);
}

const struct plugin old_versions_plugin = {.read = read_line, .take_word = take_word};
