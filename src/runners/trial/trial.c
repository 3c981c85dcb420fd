/* Twisted's trial. The dots of --reporter=text are passed over, so such a run starts at its report. */
#include "runners/traceback.h"
#include "runners/trial/state.h"

static bool may_start(struct span text)
{
    text = span_trim_start(text);
    const char first = span_at(text, 0);
    return first == '=' || first == '-' ? is_rule(text, first, TRIAL_WIDTH)
                                        : trial_progress_may_start(text) || span_starts(text, "Ran ");
}

static void end_run(void *state, struct event_sink *sink)
{
    struct trial *parser = state;
    struct trial_progress *progress = &parser->progress;
    trial_report_end(&parser->report, sink);
    parser->is_in_report = parser->has_closed = progress->awaits_result = false;
    progress->owner_line_count = progress->module.length = progress->class.length = 0;
}

static bool read_line(void *state, struct event_sink *sink, const struct line *line)
{
    struct trial *parser = state;
    /* Until a test has its result, a rule is something that it printed. */
    if (parser->progress.awaits_result || !trial_report_read(parser, sink, line))
        trial_progress_read(&parser->progress, sink, line->text);
    if (parser->has_closed)
        end_run(parser, sink);
    return parser->progress.owner_line_count || parser->report.rule || parser->report.counts.line;
}

static void free_state(void *state)
{
    struct trial *parser = state;
    buffer_free(&parser->progress.owner_lines[0].name);
    buffer_free(&parser->progress.owner_lines[1].name);
    buffer_free(&parser->progress.module);
    buffer_free(&parser->progress.class);
    buffer_free(&parser->report.ids);
    clip_free(&parser->report.text);
}

/* Twisted writes "builtins.KeyError: 'a'", and "Failure: builtins.KeyError: 'a'" where it has no frames. */
static struct failure explain(struct patterns *patterns, struct span text, struct span file, struct span name)
{
    struct failure failure = traceback_explain(patterns, text, file, name);
    if (span_is(failure.exception, "Failure"))
        exception_parse(failure.message, &failure.exception, &failure.message);
    span_skip(&failure.exception, "builtins.");
    return failure;
}

const struct parser trial_parser = {
    "trial", FAMILY_PLAIN, ACTIVITY_BUSY_ON_STDOUT, sizeof(struct trial), may_start, read_line,
    end_run, free_state,   .peek = peek_at_nothing, .explain = explain};
