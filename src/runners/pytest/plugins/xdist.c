/* pytest-xdist: a test is named when a worker starts it, and later gets "[gw0] [ 50%] PASSED id". */
#include "runners/pytest/node.h"
#include "runners/pytest/plugins.h"
#include "runners/pytest/report.h"
#include "runners/pytest/verbose.h"

static const char workers_pattern[] = "^(?:\\d++ workers? \\[(?=\\d++ item)|gw0 \\[)(?<items>\\d++)";

/* Takes "[gw0] " off the start. "--tx popen//id=north" gives a worker any name, which is believed only of a session
 * that is known to have workers. */
static bool take_worker(struct span *text, bool is_parallel)
{
    if (span_at(*text, 0) != '[')
        return false;
    size_t end = 1;
    while (is_word(span_at(*text, end)) || span_starts_among(span_from(*text, end), ".-"))
        end++;
    const bool is_usual = span_starts(*text, "[gw") && is_digit(span_at(*text, strlen("[gw")));
    *text = span_from(*text, end);
    return end > 1 && (is_parallel || is_usual) && span_skip(text, "] ");
}

static bool split_result(struct span text, bool is_parallel, struct result_line *result)
{
    const bool is_usual = span_starts(text, "[gw");
    if (!take_worker(&text, is_parallel))
        return false;
    text = span_trim_start(text);
    *result = (struct result_line){.rest = NO_SPAN, .marker = marker_take(&text)};
    if (!outcome_take_word(text, &result->outcome) && !outcome_take_described_word(text, &result->outcome))
        return false;
    struct span id = span_trim_end(result->outcome.after);
    if (result->outcome.kind == EVENT_SUBTEST && span_at(id, 0) != ' ')
        id = node_after_subtest(id);
    result->outcome.after = NO_SPAN;
    result->outcome.confidence = CONFIDENCE_CERTAIN;
    result->outcome.rule = RULE("xdist.result");
    result->id = node_without_origin(span_from(id, 1));
    return span_at(id, 0) == ' ' && result->id.length && (is_usual || span_contains(result->id, "::"));
}

/* All that it prints before the dots under -q. */
static bool is_start_of_workers(struct span text)
{
    return span_is(span_trim_end(text), "bringing up nodes...");
}

static bool starts_session(struct span text)
{
    struct result_line result;
    return is_start_of_workers(text) || (split_result(text, false, &result) && span_contains(result.id, "::"));
}

static bool read_preamble(struct pytest *parser, struct event_sink *sink, struct span text)
{
    if (span_starts(text, "scheduling tests via ") || is_start_of_workers(text))
        return EMIT(sink, EVENT_DECORATION, .traits = TRAIT_PARALLEL, .rule = RULE("xdist.start"));
    const struct pattern *match =
        span_last(span_trim_end(text)) == ']' ? patterns_match(sink->patterns, workers_pattern, text) : NULL;
    struct span items = match ? pattern_group(match, "items") : NO_SPAN;
    struct counts counts = {0};
    if (!span_take_count(&items, &counts.tests))
        return false;
    parser->has_collected = true;
    return EMIT(sink, EVENT_COLLECTED, .traits = TRAIT_PARALLEL, .rule = RULE("xdist.collected"), .counts = &counts);
}

/* Each section opens with its worker's platform. That of a crashed worker has only a file for its title. */
static bool read_section(struct event_sink *sink, struct span text)
{
    static const char lead[] = " crashed while running '";
    struct span platform = text;
    if (take_worker(&platform, sink->view.traits & TRAIT_PARALLEL) && span_contains(platform, " -- Python "))
        return EMIT(sink, EVENT_DECORATION, .rule = RULE("xdist.platform"));
    const size_t at = span_starts(text, "worker '") ? span_find(text, 0, lead) : NOT_FOUND;
    struct span id = span_trim_end(span_from(span_from(text, at), strlen(lead)));
    if (span_chop(&id, "'"))
        EMIT(sink, EVENT_DESCRIPTION, .rule = RULE("xdist.crashed-worker"), .test.name = id);
    return false;
}

static bool read_line(struct pytest *parser, struct plugin_state *state, struct event_sink *sink,
                      const struct line *line)
{
    (void)state;
    struct result_line result;
    if (parser->is_inline && split_result(line->text, sink->view.traits & TRAIT_PARALLEL, &result))
        pytest_report_end_inline(parser, sink);
    if (parser->part)
        return parser->section == SECTION_TRACEBACK && read_section(sink, line->text);
    if (parser->progress == PROGRESS_DOTS || !split_result(line->text, sink->view.traits & TRAIT_PARALLEL, &result))
        return parser->progress == PROGRESS_NOT_BEGUN && read_preamble(parser, sink, line->text);
    /* It writes a space after an id; without it, the log was cut within the id. */
    if (!line->unfinished || span_last(line->text) == ' ')
        pytest_verbose_emit(parser, sink, &result, TRAIT_PARALLEL);
    return true;
}

const struct plugin xdist_plugin = {.starts_session = starts_session, .read = read_line};
