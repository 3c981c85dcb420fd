/* pytest-retry: its word for a test's first failed attempt, and its report, which lists every attempt. */
#include "runners/pytest/plugins.h"
#include "runners/pytest/report.h"

static bool take_word(struct span text, struct outcome *outcome)
{
    static const struct status_word word = {"RETRY", EVENT_RETRY, TG_FAILED, RULE("retry.retry")};
    return outcome_take_one_of(text, &word, 1, outcome) && !is_word(span_at(outcome->after, 0));
}

static bool read_line(struct pytest *parser, struct plugin_state *is_in_report, struct event_sink *sink,
                      const struct line *line)
{
    static const char entry_pattern[] = "^(?<name>\\w.*?) (?:(?<retried>failed on attempt \\d++! Retrying!)|"
                                        "failed after \\d++ attempts!|passed on attempt \\d++!|"
                                        "teardown failed on attempt \\d++! Exiting immediately!)$";
    if (span_at(line->text, 0) == '=' &&
        span_is(rule_title(line->text, '='),
                is_in_report->value ? "end of test retry report" : "the following tests were retried")) {
        is_in_report->value = !is_in_report->value;
        pytest_report_start_part(parser, sink, PART_OTHER, RULE("retry.report"));
        return true;
    }
    if (!is_in_report->value)
        return false;
    struct span text = span_trim_end(line->text);
    span_skip(&text, "\t");
    const struct pattern *match = span_last(text) == '!' ? patterns_match(sink->patterns, entry_pattern, text) : NULL;
    if (!match)
        pytest_report_add_text(parser, sink, text);
    else if (pattern_group(match, "retried").length)
        pytest_report_start_attempt(parser, sink, pattern_group(match, "name"), RULE("retry.attempt"));
    else
        pytest_report_start_part(parser, sink, PART_OTHER, RULE("retry.last-attempt"));
    return true;
}

const struct plugin retry_plugin = {.read = read_line, .take_word = take_word, .retry_word = "retried"};
