/* pytest-cov: its report, which follows the last section at once, and its threshold. */
#include "runners/pytest/plugins.h"
#include "runners/pytest/report.h"

static bool read_line(struct pytest *parser, struct plugin_state *state, struct event_sink *sink,
                      const struct line *line)
{
    (void)state;
    const struct span text = span_trim_end(line->text);
    if (parser->part && span_starts(rule_title(text, '-'), "coverage: ")) {
        pytest_report_start_part(parser, sink, PART_OTHER, RULE("cov.report"));
        return true;
    }
    return !parser->section &&
           (span_starts(text, "FAIL Required test coverage of ") ||
            span_starts(text, "ERROR: Coverage failure: total of ")) &&
           EMIT(sink, EVENT_RUN_FAILURE, .rule = RULE("cov.threshold"),
                .text = span_from(text, span_find_byte(text, ' ') + 1));
}

const struct plugin cov_plugin = {.read = read_line};
