/* pytest-instafail: each failure's section follows its result at once, and the progress goes on after it. */
#include "runners/pytest/dots.h"
#include "runners/pytest/plugins.h"
#include "runners/pytest/report.h"
#include "runners/pytest/result_line.h"

static bool read_heading(struct pytest *parser, struct event_sink *sink, struct span text)
{
    if (!parser->progress)
        span_skip(&text, "collecting ... ");
    const struct span title = rule_title(text, '_');
    const bool is_due = parser->is_inline || parser->failure_shown ||
                        (!parser->has_collected && !parser->progress && span_starts(title, "ERROR collecting "));
    if (!is_due || !pytest_report_fits_title(parser, text))
        return false;
    pytest_report_start_inline(parser, sink, title, RULE("instafail.heading"));
    return true;
}

/* A failure cuts a line of dots short of its marker. */
static bool are_dots(const struct pytest *parser, struct span text, bool follows_error_line)
{
    if (pytest_dots_percent(text) != NOT_FOUND && (!parser->dots || span_contains(text, ".py ")))
        return true;
    const size_t file_end = span_find(text, 0, ".py ");
    if (file_end != NOT_FOUND && !span_contains(span_head(text, file_end), " "))
        return pytest_dots_are_letters(span_from(text, file_end + strlen(".py ")));
    return !parser->dots && (span_last(text) == 'F' || span_last(text) == 'E') && pytest_dots_are_letters(text) &&
           !(follows_error_line && span_is(text, "E"));
}

static bool is_progress(const struct pytest *parser, struct span text, bool follows_error_line)
{
    if (parser->progress == PROGRESS_VERBOSE || (!parser->progress && span_contains(text, "::")))
        return result_line_opens_run(text);
    return are_dots(parser, text, follows_error_line);
}

static bool read_line(struct pytest *parser, struct plugin_state *state, struct event_sink *sink,
                      const struct line *line)
{
    enum { IN_OWN_SECTION = 1, AFTER_ERROR_LINE = 2 };
    if (span_last(line->text) == '_' && (!parser->part || (parser->is_inline && state->value)) &&
        read_heading(parser, sink, line->text)) {
        state->value = IN_OWN_SECTION;
        return true;
    }
    if (!parser->is_inline || !state->value)
        return false;
    if (is_progress(parser, line->text, state->value & AFTER_ERROR_LINE))
        pytest_report_end_inline(parser, sink);
    state->value = IN_OWN_SECTION | (span_starts(line->text, "E ") || span_is(line->text, "E") ? AFTER_ERROR_LINE : 0);
    return false;
}

const struct plugin instafail_plugin = {.read = read_line};
