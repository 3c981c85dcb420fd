/* CPython's regrtest: it names each module before its run, and can fail for what no run reports, such as a module that
 * cannot be imported. */
#include "runners/unittest/dialects.h"

enum { UNDER_WAY = 1 };

static const char module_pattern[] = "^(?:\\d++:\\d\\d:\\d\\d (?:load avg: [\\d.]++ )?(?:mem: [^\\[]++)?)?"
                                     "(?:\\[[ \\d/]++\\] |Re-running (?=\\S++ in verbose mode))(?<module>[\\w.]++)";

static bool read_progress(const struct unittest *parser, unsigned *state, struct event_sink *sink,
                          const struct line *line)
{
    (void)parser;
    const struct span text = span_trim_end(line->text);
    const struct test_name regrtest = {span_of("regrtest"), NO_SPAN};
    if (*state == UNDER_WAY && !sink->view.is_open &&
        (span_is(text, "Result: FAILURE") || span_is(text, "Tests result: FAILURE"))) {
        *state = 0;
        return EMIT(sink, EVENT_ENV_END, .status = TG_FAILED, .rule = RULE("regrtest.failed"), .test = regrtest,
                    .output = span_of("use -v or -W to see why"));
    }
    const bool may_match = (span_at(text, 1) == ':' && is_digit(text.start[0])) || span_starts(text, "Re-running ");
    const struct pattern *match = may_match ? patterns_match(sink->patterns, module_pattern, text) : NULL;
    if (!match)
        return false;
    const struct span module = pattern_group(match, "module");
    if (*state != UNDER_WAY)
        EMIT(sink, EVENT_ENV_START, .test = regrtest);
    *state = UNDER_WAY;
    return EMIT(sink, EVENT_RUN_NAME, .rule = RULE("regrtest.module"), .text = module);
}

const struct dialect regrtest_dialect = {.first_bytes = "RT0123456789", .read_progress = read_progress};
