/* Each section is a rule, a status such as "[FAIL]", a text, and only then the ids of all the tests that have that very
 * text. After them come another rule, "Ran 3 tests in 0.010s" and "FAILED (failures=1, successes=2)". */
#include "runners/count_words.h"
#include "runners/trial/state.h"

/* Any number of tests can share a text, and each gets a copy. */
enum { LONGEST_SHARED_TEXT = 16 << 10 };

static const char id_pattern[] = "^\\w++(?:\\.\\w++)++(?:[(\\[].*[)\\]])?$";
static const char total_pattern[] = "^Ran (?<tests>\\d++ tests) in (?<seconds>[\\d.]++)s$";
static const char outcome_pattern[] =
    "^(?:PASSED|(?<failed>FAILED))(?: \\((?<counts>(?:[A-Za-z]++=\\d++(?:, )?)++)\\))?$";

static bool has_traceback(const struct trial_report *report)
{
    return report->status == TG_FAILED || report->status == TG_ERRORED;
}

static void add_text(struct trial_report *report, struct event_sink *sink, struct span text, size_t line)
{
    report->text.limit = LONGEST_SHARED_TEXT;
    clip_add_line(&report->text, text);
    EMIT(sink, has_traceback(report) ? EVENT_TRACEBACK : EVENT_DECORATION, .line = line, .text = text);
}

static void release_ids(struct trial_report *report, struct event_sink *sink)
{
    size_t line = report->ids_line;
    for (struct span ids = buffer_span(&report->ids), id; span_split(&ids, '\n', &id); line = 0)
        add_text(report, sink, id, line);
    report->ids.length = 0;
}

/* A skip's text is its reason. An expected failure's starts "Reason: 'why'". */
static struct span reason_in(struct span text)
{
    struct span reason = span_head(text, span_find_byte(text, '\n'));
    if (span_skip(&reason, "Reason: ") && reason.length > 1 && span_starts_among(reason, "'\""))
        return span_head(span_from(reason, 1), reason.length - 2);
    return reason;
}

static void end_section(struct trial_report *report, struct event_sink *sink)
{
    const struct span text = span_trim_end(clip_take(&report->text));
    struct span ids = buffer_span(&report->ids);
    struct span id;
    if (has_traceback(report) && span_split(&ids, '\n', &id))
        EMIT(sink, EVENT_DESCRIPTION, .rule = RULE("trial.section-id"), .line = report->ids_line,
             .test = test_name_of_id(id));
    while (span_split(&ids, '\n', &id)) {
        if (has_traceback(report)) {
            EMIT(sink, EVENT_FAILURE_HEADING, CONFIDENCE_ALONE, report->status, .rule = RULE("trial.shared-section"),
                 .line = report->ids_line, .test = test_name_of_id(id),
                 .text = span_of(report->status == TG_FAILED ? "[FAIL]" : "[ERROR]"));
            EMIT(sink, EVENT_TRACEBACK, .line = report->ids_line, .text = text);
        } else {
            EMIT(sink, EVENT_SUMMARY, CONFIDENCE_ALONE, report->status, .rule = RULE("trial.reason"),
                 .line = report->ids_line, .test = test_name_of_id(id), .text = reason_in(text));
        }
    }
    report->ids.length = 0;
    report->place = TRIAL_NO_SECTION;
}

void trial_report_end(struct trial_report *report, struct event_sink *sink)
{
    if (report->place)
        end_section(report, sink);
    report->rule = '\0';
    report->counts.line = 0;
}

static char rule_of(struct span text)
{
    if (span_starts_among(text, "=-") && is_rule(text, text.start[0], TRIAL_WIDTH))
        return text.start[0];
    return '\0';
}

static void read_section(struct trial_report *report, struct event_sink *sink, const struct line *line)
{
    const struct span text = span_trim_end(line->text);
    const char rule = rule_of(text);
    if (report->place == TRIAL_QUOTE) {
        report->place = patterns_match(sink->patterns, outcome_pattern, text) ? TRIAL_SECTION : TRIAL_QUOTE;
    } else if (rule && report->ids.length) {
        end_section(report, sink);
        report->rule = rule;
        EMIT(sink, EVENT_REPORT, CONFIDENCE_ALONE, .rule = RULE("trial.rule"));
        return;
    } else if (report->rule == '=' && span_starts(text, "[")) {
        /* No id stood over the rule, so it began the report of a run that the message quotes. */
        report->place = TRIAL_QUOTE;
        EMIT(sink, EVENT_DECORATION, .rule = RULE("trial.quoted-run"));
    } else if (report->text.kept.length && is_word(span_at(text, 0)) &&
               (patterns_match(sink->patterns, id_pattern, text) || sink->knows(sink, text))) {
        report->ids_line = report->ids.length ? report->ids_line : line->number;
        buffer_add(&report->ids, text);
        buffer_add_byte(&report->ids, '\n');
        return;
    }
    /* Twisted 22 fails so on an expected failure of unittest's. */
    if (report->place == TRIAL_SECTION && span_ends(text, ", in done") && span_contains(text, "reporter.py\""))
        EMIT(sink, EVENT_INTERRUPT, .rule = RULE("trial.failed-report"),
             .text = span_of("trial failed while it printed its report"));
    report->rule = rule;
    release_ids(report, sink);
    add_text(report, sink, line->text, 0);
}

static bool read_status(struct trial_report *report, struct event_sink *sink, struct span text)
{
    struct span rest = text;
    if (!trial_chop_result(&rest, &report->status) || rest.length || report->status == TG_PASSED)
        return false;
    report->place = TRIAL_SECTION;
    clip_clear(&report->text);
    return EMIT(sink, has_traceback(report) ? EVENT_FAILURE_HEADING : EVENT_REPORT, CONFIDENCE_ALONE, report->status,
                .rule = RULE("trial.section"), .text = text);
}

static bool read_total(struct trial_report *report, struct event_sink *sink, const struct line *line)
{
    const struct pattern *match = patterns_match(sink->patterns, total_pattern, span_trim(line->text));
    if (!match)
        return false;
    report->counts = counts_new(line->number);
    counts_read_list(&report->counts, pattern_group(match, "tests"));
    report->counts.duration = seconds_in(match, "seconds");
    return true;
}

bool trial_report_read(struct trial *parser, struct event_sink *sink, const struct line *line)
{
    struct trial_report *report = &parser->report;
    const struct span text = span_trim(line->text);
    if (report->place) {
        read_section(report, sink, line);
        return true;
    }
    if (!text.length && (report->counts.line || report->rule))
        return true;
    const char rule = report->rule;
    report->rule = rule_of(text);
    const struct pattern *outcome = report->counts.line ? patterns_match(sink->patterns, outcome_pattern, text) : NULL;
    /* Without the rule over the total, only words that unittest lacks show whose outcome it is. */
    if (outcome && (report->is_ruled || span_contains(text, "PASSED (") || span_contains(text, "successes=")) &&
        !span_contains(text, "(id=")) {
        report->counts.failed = pattern_group(outcome, "failed").length;
        counts_read_list(&report->counts, pattern_group(outcome, "counts"));
        EMIT(sink, EVENT_COUNTS, CONFIDENCE_ALONE, .rule = RULE("trial.outcome"), .counts = &report->counts);
        parser->has_closed = true;
        return true;
    }
    report->counts.line = 0;
    if (rule == '=' && read_status(report, sink, text))
        parser->is_in_report = true;
    else if (span_starts(text, "Ran ") && read_total(report, sink, line))
        report->is_ruled = rule == '-' || sink->view.is_open;
    if (report->counts.line ? report->is_ruled : report->rule && sink->view.is_open)
        return EMIT(sink, EVENT_DECORATION, CONFIDENCE_ALONE,
                    .rule = report->rule ? RULE("trial.rule") : RULE("trial.total"));
    return parser->is_in_report;
}
