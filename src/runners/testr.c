/* testrepository's testr, which names only failures. Their sections look like unittest's, so they are read here only
 * after the "running=" line that shows testr to be at work. */
#include "runners/count_words.h"
#include "runners/plain.h"
#include "runners/traceback.h"

enum { RULE_LENGTH = 70 };

struct testr {
    bool is_running;
    enum { AFTER_TEXT, AFTER_RULE, AFTER_HEADING, AFTER_TOTAL } previous;
    struct counts counts;
};

/* Each figure may be followed by how it has changed since the last run. */
static const char total_pattern[] =
    "^Ran (?<tests>\\d{1,15})(?: \\([+-]\\d++\\))? tests(?: in (?<seconds>[\\d.]++)s(?: \\([+-][\\d.]++s\\))?)?$";
static const char outcome_pattern[] = "^(?:PASSED|(?<failed>FAILED)) \\(id=\\d++(?<counts>.*)\\)$";

static bool may_start(struct span text)
{
    text = span_trim_start(text);
    return span_starts(text, "running=") || span_starts(text, "Ran ") || span_starts(text, "FAILED (id=");
}

static void end_run(void *state, struct event_sink *sink)
{
    (void)sink;
    *(struct testr *)state = (struct testr){0};
}

static bool read_total(struct testr *parser, struct event_sink *sink, const struct line *line)
{
    const struct span text = span_trim(line->text);
    const struct pattern *match =
        span_starts(text, "Ran ") ? patterns_match(sink->patterns, total_pattern, text) : NULL;
    if (!match)
        return false;
    struct span tests = pattern_group(match, "tests");
    parser->counts = counts_new(line->number);
    parser->counts.duration = seconds_in(match, "seconds");
    span_take_count(&tests, &parser->counts.tests);
    counts_add_word(&parser->counts, span_of("tests"), parser->counts.tests);
    /* Otherwise it may be unittest's, until the next line. */
    if (parser->is_running || span_contains(text, "("))
        EMIT(sink, EVENT_DECORATION, CONFIDENCE_ALONE, .rule = RULE("testr.total"));
    parser->previous = AFTER_TOTAL;
    parser->is_running = false;
    return true;
}

static bool read_outcome(struct testr *parser, struct event_sink *sink, const struct line *line, bool has_total)
{
    const struct span text = span_trim(line->text);
    const struct pattern *match =
        span_contains(text, "ED (id=") ? patterns_match(sink->patterns, outcome_pattern, text) : NULL;
    if (!match)
        return false;
    struct counts counts = has_total ? parser->counts : counts_new(line->number);
    counts.failed = pattern_group(match, "failed").length;
    counts_read_list(&counts, pattern_group(match, "counts"));
    counts_pass_the_rest(&counts);
    EMIT(sink, EVENT_COUNTS, CONFIDENCE_ALONE, .rule = RULE("testr.outcome"), .counts = &counts);
    end_run(parser, sink);
    return true;
}

static bool read_line(void *state, struct event_sink *sink, const struct line *line)
{
    struct testr *parser = state;
    struct span text = span_trim(line->text);
    const bool is_open = sink->view.is_open;
    const unsigned previous = parser->previous;
    parser->previous = AFTER_TEXT;
    if (read_outcome(parser, sink, line, previous == AFTER_TOTAL) || read_total(parser, sink, line))
        return parser->previous == AFTER_TOTAL;
    if (!is_open && span_starts(text, "running=")) {
        /* With --list, it only asks which tests there are. */
        parser->is_running = span_contains(text, "subunit") && !span_contains(text, " --list");
        EMIT(sink, EVENT_DECORATION, .rule = RULE("testr.command"));
    } else if (text.length >= RULE_LENGTH && is_rule(span_from(text, text.length - RULE_LENGTH), '=', RULE_LENGTH)) {
        parser->previous = AFTER_RULE;
    } else if (previous == AFTER_RULE && (is_open || parser->is_running) && span_skip(&text, "FAIL: ")) {
        parser->previous = AFTER_HEADING;
        EMIT(sink, EVENT_FAILURE_HEADING, CONFIDENCE_ALONE, TG_FAILED, .rule = RULE("testr.heading"),
             .test = test_name_of_id(text), .text = line->text);
    } else if (previous == AFTER_HEADING) {
        parser->previous = span_starts(text, "tags: ") ? AFTER_HEADING : AFTER_TEXT;
        EMIT(sink, EVENT_DECORATION, .rule = RULE("testr.heading"));
    } else if (is_open) {
        EMIT(sink, EVENT_TRACEBACK, .text = line->text);
    }
    return parser->is_running;
}

const struct parser testr_parser = {
    "testr",   FAMILY_PLAIN, ACTIVITY_BUSY_ON_STDOUT,     sizeof(struct testr), may_start,
    read_line, end_run,      .explain = traceback_explain};
