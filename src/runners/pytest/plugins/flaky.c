/* flaky: only its report shows that a test was run again. */
#include "runners/pytest/plugins.h"
#include "runners/pytest/report.h"

enum { OUTSIDE, IN_REPORT, AFTER_CLASS };

/* An attempt's exception comes as "<class 'KeyError'>" and then its message. They are joined as pytest would show
 * them. */
static void read_attempt(struct pytest *parser, struct plugin_state *state, struct event_sink *sink, struct span text)
{
    span_skip(&text, "\t");
    struct span type = text;
    if (state->value == AFTER_CLASS) {
        state->value = IN_REPORT;
        buffer_add(&parser->held, text);
        pytest_report_add_text(parser, sink, buffer_span(&parser->held));
    } else if (parser->section && span_skip(&type, "<class '") && span_chop(&type, "'>")) {
        state->value = AFTER_CLASS;
        buffer_set(&parser->held, span_of("E   "));
        buffer_add(&parser->held, type);
        buffer_add_text(&parser->held, ": ");
    } else {
        pytest_report_add_text(parser, sink, text);
    }
}

static bool read_line(struct pytest *parser, struct plugin_state *state, struct event_sink *sink,
                      const struct line *line)
{
    static const char entry_pattern[] = "^(?<name>\\w.*?) (?:(?<retried>failed \\(\\d++ runs remaining out of \\d++\\))"
                                        "|failed; it passed \\d++ out of the required \\d++ times"
                                        "|passed \\d++ out of the required \\d++ times"
                                        "|failed and was not selected for rerun)\\.";
    if (state->value == OUTSIDE && span_at(line->text, 0) != '=')
        return false;
    const struct span text = span_trim_end(line->text);
    if (span_is(text, state->value == OUTSIDE ? "===Flaky Test Report===" : "===End Flaky Test Report===")) {
        state->value = state->value == OUTSIDE ? IN_REPORT : OUTSIDE;
        pytest_report_start_part(parser, sink, PART_OTHER, RULE("flaky.report"));
        return true;
    }
    if (state->value == OUTSIDE)
        return false;
    const struct pattern *match = patterns_match(sink->patterns, entry_pattern, text);
    if (!match)
        read_attempt(parser, state, sink, text);
    else if (pattern_group(match, "retried").length)
        pytest_report_start_attempt(parser, sink, pattern_group(match, "name"), RULE("flaky.attempt"));
    else
        pytest_report_start_part(parser, sink, PART_OTHER, RULE("flaky.last-attempt"));
    return true;
}

const struct plugin flaky_plugin = {.read = read_line};
