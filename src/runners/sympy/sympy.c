/* sympy's bin/test and bin/doctest, from the header to the closing counts. */
#include "runners/count_words.h"
#include "runners/sympy/state.h"

static const char header_pattern[] = "(?<!=)(?<header>=++ test process starts =++)\\s*+$";
static const char counts_pattern[] = "^=*+ ?(?<first>tests finished: )?(?<counts>(?:\\d++ [a-z ]++,(?: |$))*+)(?:in "
                                     "(?<seconds>[\\d.]++) seconds ?=*+)?$";

static bool may_start(struct span text)
{
    return span_last(span_trim_end(text)) == '=' && span_contains(text, " test process starts =");
}

static void leave_run(struct sympy *parser)
{
    parser->phase = SYMPY_BETWEEN_FILES;
    parser->file_count = 0;
}

static void emit_counts(struct sympy *parser, struct event_sink *sink)
{
    parser->counts.goes_with_header = true;
    EMIT(sink, EVENT_COUNTS, CONFIDENCE_ALONE, .rule = RULE("sympy.counts"), .counts = &parser->counts);
    leave_run(parser);
}

static bool read_counts(struct sympy *parser, struct event_sink *sink, const struct line *line)
{
    const bool goes_on = parser->phase == SYMPY_COUNTS;
    const struct pattern *match = goes_on || span_contains(line->text, "tests finished: ")
                                      ? patterns_match(sink->patterns, counts_pattern, span_trim_end(line->text))
                                      : NULL;
    if (!match || (!goes_on && !pattern_group(match, "first").length))
        return false;
    struct counts *counts = &parser->counts;
    if (!goes_on)
        *counts = counts_new(line->number);
    counts_read_list(counts, pattern_group(match, "counts"));
    counts->duration = seconds_in(match, "seconds");
    counts->failed = counts->statuses[TG_FAILED] || counts->statuses[TG_ERRORED];
    parser->phase = counts->duration < 0 ? SYMPY_COUNTS : SYMPY_WARNING;
    EMIT(sink, EVENT_REPORT, CONFIDENCE_ALONE, .rule = RULE("sympy.counts"));
    if (counts->duration >= 0 && !counts->failed)
        emit_counts(parser, sink);
    return true;
}

/* Within a run it follows the name of the test that started another run, or that this run died in. */
static bool read_header(struct sympy *parser, struct event_sink *sink, struct span text)
{
    const struct pattern *match = may_start(text) ? patterns_match(sink->patterns, header_pattern, text) : NULL;
    if (!match)
        return false;
    /* After " ... " it is the output of another runner's test, which that runner's parser passes on. */
    if (!sink->view.is_open)
        return !span_contains(text, " ... ") &&
               EMIT(sink, EVENT_RUN_START, CONFIDENCE_ALONE, .traits = TRAIT_HEADER, .rule = RULE("sympy.header"));
    const struct span header = pattern_group(match, "header");
    if (header.start > text.start && parser->phase <= SYMPY_VERBOSE)
        sympy_progress_read(parser, sink, span_head(text, (size_t)(header.start - text.start)));
    emit_inner_run(sink, header, RULE("sympy.inner-run"));
    return true;
}

static bool read_line(void *state, struct event_sink *sink, const struct line *line)
{
    struct sympy *parser = state;
    const struct span text = line->text;
    if (parser->phase == SYMPY_WARNING) {
        if (span_starts(text, "DO *NOT* COMMIT!"))
            emit_counts(parser, sink);
        else
            EMIT(sink, EVENT_END);
    } else if (!read_header(parser, sink, text) && sink->view.is_open &&
               !(parser->phase <= SYMPY_VERBOSE && sympy_progress_read(parser, sink, text)) &&
               !read_counts(parser, sink, line) && !sympy_report_read(parser, sink, text)) {
        EMIT(sink, EVENT_OUTPUT, .text = text);
    }
    return false;
}

static void end_run(void *state, struct event_sink *sink)
{
    struct sympy *parser = state;
    if (parser->phase == SYMPY_WARNING)
        emit_counts(parser, sink);
    leave_run(parser);
}

static void free_state(void *state)
{
    struct sympy *parser = state;
    buffer_free(&parser->file);
    buffer_free(&parser->reason);
}

const struct parser sympy_parser = {
    "sympy", FAMILY_PLAIN, ACTIVITY_BUSY_ON_STDOUT, sizeof(struct sympy),    may_start, read_line,
    end_run, free_state,   .peek = peek_at_nothing, .explain = sympy_explain};
