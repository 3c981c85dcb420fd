#include "runners/pytest/summary.h"

#include "runners/pytest/node.h"
#include "runners/pytest/outcome.h"
#include "runners/pytest/section.h"

enum { MOST_SPLITS_TRIED = 16, LONGEST_SUMMARY_LINE = 1 << 17 };

static bool is_balanced(struct span id)
{
    ptrdiff_t depth = 0;
    for (size_t i = span_find_byte(id, '['); i < id.length; i++)
        depth += (id.start[i] == '[') - (id.start[i] == ']');
    return !depth;
}

/* The first place where a whole id could end before " - " or the end, or NOT_FOUND. */
static size_t find_whole_id(struct span text, bool must_balance)
{
    size_t at = 0;
    for (int tries = 0; tries < MOST_SPLITS_TRIED && at < text.length; tries++) {
        at = span_head(text, span_find(text, at + 1, " - ")).length;
        const struct span id = span_head(text, at);
        struct span path;
        if (!node_path(id, &path) || (node_is_whole(id) && (node_length(id) == at || !span_ends(path, ".py")) &&
                                      (!must_balance || is_balanced(id))))
            return at;
    }
    return NOT_FOUND;
}

/* Parameters can hold " - " too, so an id that was seen elsewhere decides where the message starts. */
static size_t id_length(struct event_sink *sink, struct span text)
{
    size_t at = 0;
    for (int tries = 0; tries < MOST_SPLITS_TRIED && at < text.length; tries++) {
        at = span_head(text, span_find(text, at + 1, " - ")).length;
        if (sink->knows(sink, span_head(text, at)))
            return at;
    }
    at = find_whole_id(text, true);
    at = at == NOT_FOUND ? find_whole_id(text, false) : at;
    return at == NOT_FOUND ? node_length(text) : at;
}

/* "SKIPPED [2] a.py:14: why" */
static bool read_skips(struct event_sink *sink, struct span text)
{
    static const char skip_pattern[] = "^(?<file>.+?\\.\\w++)(?::\\d++)?: (?<reason>.*+)";
    size_t count = 0;
    if (!span_skip(&text, "[") || !span_take_count(&text, &count) || !span_skip(&text, "] "))
        return false;
    const struct pattern *match = patterns_match(sink->patterns, skip_pattern, text);
    if (match)
        EMIT(sink, EVENT_SKIP_SUMMARY, .rule = RULE("pytest.summary-of-skips"),
             .test.name = pattern_group(match, "file"), .text = pattern_group(match, "reason"), .count = count);
    return true;
}

/* Lines of a long message can look like those of the summary. */
static enum confidence confidence_in(struct event_sink *sink, struct span id, enum tg_status status)
{
    struct span path;
    if (node_path(id, &path))
        return CONFIDENCE_ALONE;
    if (status != TG_ERRORED || span_contains(id, "::"))
        return CONFIDENCE_NONE;
    if (sink->knows(sink, id))
        return CONFIDENCE_CERTAIN;
    return !span_contains(id, " ") && (span_ends(id, ".py") || span_contains(id, "/")) ? CONFIDENCE_FIRST_WORD
                                                                                       : CONFIDENCE_NONE;
}

void pytest_summary_split_message(struct event *event)
{
    struct span type;
    struct span rest;
    event->text = event->output;
    if ((event->status == TG_FAILED || event->status == TG_ERRORED) &&
        section_split_exception(event->output, &type, &rest) && !span_ends(type, "...")) {
        event->exception = type;
        event->text = rest;
    }
    span_skip(&event->text, "Skipped: ");
    if (span_skip(&event->text, "reason:"))
        event->text = span_trim(event->text);
}

/* Takes the status word and any description of a subtest, which can run over several lines. */
static bool take_status(struct pytest *parser, struct span text, struct outcome *outcome)
{
    if (outcome_take_word(text, outcome) || outcome_take_described_word(text, outcome)) {
        const bool is_described = outcome->kind == EVENT_SUBTEST && span_at(outcome->after, 0) != ' ';
        if (is_described)
            outcome->after = node_after_subtest(outcome->after);
        parser->open_subtest = is_described && !outcome->after.length ? outcome->status : TG_PASSED;
        return true;
    }
    *outcome = (struct outcome){.kind = EVENT_SUBTEST,
                                .status = parser->open_subtest,
                                .duration = -1,
                                .after = parser->open_subtest ? node_after_subtest(text) : NO_SPAN};
    parser->open_subtest = outcome->after.length ? TG_PASSED : parser->open_subtest;
    return outcome->after.length;
}

bool pytest_summary_read(struct pytest *parser, struct event_sink *sink, const struct line *line)
{
    struct outcome outcome;
    /* A cut line may end within the id. */
    if (line->unfinished && !span_contains(line->text, " - ") && sink->view.traits & TRAIT_HEADER)
        return false;
    if (!take_status(parser, line->text, &outcome))
        return false;
    struct span text = outcome.after;
    if (!span_skip(&text, " at setup of"))
        span_skip(&text, " at teardown of");
    if (!span_skip(&text, " ") || span_starts(text, "("))
        return false;
    text = span_head_utf8(span_trim_end(text), LONGEST_SUMMARY_LINE);
    if (outcome.status == TG_SKIPPED && read_skips(sink, text))
        return true;

    const struct span id = span_head(text, id_length(sink, text));
    text = span_from(text, id.length);
    span_skip(&text, " -");
    struct event event = {EVENT_SUMMARY,
                          confidence_in(sink, id, outcome.status),
                          outcome.status,
                          outcome.kind == EVENT_SUBTEST ? TRAIT_SUBTEST
                          : outcome.kind == EVENT_RETRY ? TRAIT_RETRY
                                                        : 0,
                          RULE("pytest.summary"),
                          .test.name = id,
                          .output = span_trim(text),
                          .duration = outcome.duration,
                          .has_duration = outcome.duration >= 0};
    event.traits |= span_contains(id, "::") ? 0U : TRAIT_COLLECTION;
    pytest_summary_split_message(&event);
    parser->summary_has_message |= event.output.length > 0;
    parser->summary_has_failure_message |=
        event.output.length && (event.status == TG_FAILED || event.status == TG_ERRORED);
    return sink->take(sink, &event);
}

/* "0.52s call     id" */
bool pytest_durations_read(struct event_sink *sink, struct span text)
{
    double seconds = 0;
    if (!span_take_decimal(&text, &seconds) || !span_skip(&text, "s "))
        return false;
    const size_t phase = span_skip(&text, "setup ")      ? 1
                         : span_skip(&text, "call ")     ? 2
                         : span_skip(&text, "teardown ") ? 3
                                                         : 0;
    return phase && EMIT(sink, EVENT_DURATION, .rule = RULE("pytest.duration"), .test.name = span_trim(text),
                         .count = phase, .duration = seconds, .has_duration = true);
}
