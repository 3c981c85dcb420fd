/* Follows a session from its header through its progress and report to its closing line. */
#include "runners/pytest/pytest.h"

#include "runners/pytest/closing.h"
#include "runners/pytest/dots.h"
#include "runners/pytest/node.h"
#include "runners/pytest/plugins.h"
#include "runners/pytest/report.h"
#include "runners/pytest/section.h"
#include "runners/pytest/startup.h"
#include "runners/pytest/verbose.h"

/* The last byte is that of a rule, a marker, a duration, a reason, a status word, a heading, "nodes..." or an id. */
static bool may_start(struct span text)
{
    static const bool endings[256] = {
        ['='] = true, [']'] = true, ['s'] = true, [')'] = true, ['D'] = true, ['R'] = true,
        ['L'] = true, ['S'] = true, ['.'] = true, ['!'] = true, [':'] = true, [' '] = true};
    return endings[(unsigned char)span_last(text)] || span_at(text, 0) == '[' || span_starts(text, "INTERNALERROR>");
}

static void leave_session(struct pytest *parser)
{
    *parser = (struct pytest){.percent = NOT_FOUND,
                              .reason = parser->reason,
                              .stop_reason = parser->stop_reason,
                              .dots_file = parser->dots_file,
                              .held = parser->held};
}

/* It may follow the id of the test that printed it, or that a dead session was running. */
static bool is_header(const struct line *line)
{
    struct span text = span_trim_end(line->text);
    if (span_last(text) != '=')
        return span_last(text) == ')' && plugins_have_header(text);
    while (span_last(text) == '=')
        text.length--;
    return span_ends(text, "= test session starts ") && !line_looks_wrapped(line);
}

static bool is_interruption(struct span title)
{
    return span_starts(title, "KeyboardInterrupt") || span_contains(title, "Interrupted: ") ||
           span_contains(title, "Exit: ");
}

static bool starts_session(struct event_sink *sink, const struct line *line)
{
    const struct span text = line->text;
    const enum part part = pytest_part_of(text);
    return part == PART_ERRORS || part == PART_FAILURES || part == PART_SUMMARY ||
           pytest_dots_percent(text) != NOT_FOUND || is_interruption(rule_title(text, '!')) ||
           span_starts(text, "INTERNALERROR>") || result_line_opens_run(text) || plugins_start_session(text) ||
           pytest_closing_read(sink->patterns, text, &(struct counts){0});
}

/* A session without a header may have no closing line either (-qq), and then ends where another begins. */
static bool is_superseded(const struct pytest *parser, const struct run_view *view, const struct line *line)
{
    if (view->traits & TRAIT_HEADER || parser->closing_line || parser->section || parser->summary_has_message ||
        view->is_running)
        return false;
    const size_t percent = pytest_dots_percent(line->text);
    if (percent != NOT_FOUND)
        return parser->part || parser->progress == PROGRESS_VERBOSE ||
               (parser->percent != NOT_FOUND && (percent < parser->percent || parser->percent == 100));
    /* The warnings summary lists ids, which a terminal's padding would make look like tests that have begun. */
    const struct span first = parser->part == PART_OTHER ? span_trim_end(line->text) : line->text;
    return is_header(line) || ((parser->part || parser->progress == PROGRESS_DOTS) && parser->percent == 100 &&
                               result_line_opens_run(first));
}

/* pytest prints each of these parts once, and in order. */
static bool is_repeated(const struct pytest *parser, enum part part)
{
    return part == PART_SUMMARY ? parser->summary_has_message
                                : parser->section == SECTION_CAPTURED &&
                                      (part == PART_ERRORS || part == PART_FAILURES) && part <= parser->part;
}

/* Dots without a file go on from a full line. After a crash, a line left unfinished, or at a lower percentage, they
 * are another session's under -q; and so are any dots where this session prints none. */
static bool are_another_sessions_dots(const struct pytest *parser, struct span text)
{
    const size_t percent = pytest_dots_percent(text);
    if (percent == NOT_FOUND)
        return false;
    if (parser->part)
        return parser->section != SECTION_TRACEBACK;
    if (parser->progress != PROGRESS_DOTS)
        return parser->progress == PROGRESS_VERBOSE;
    return parser->dots && !span_contains(text, ".py ") &&
           (parser->dots != DOTS_AFTER_MARKER || (parser->percent != NOT_FOUND && percent < parser->percent));
}

/* `text` is the part of the line that this session has not claimed. */
static bool read_start_of_another(const struct pytest *parser, struct event_sink *sink, const struct line *line,
                                  struct span text)
{
    const char *const rule = is_header(line)                             ? RULE("pytest.inner-header")
                             : are_another_sessions_dots(parser, text)   ? RULE("pytest.inner-dots")
                             : is_repeated(parser, pytest_part_of(text)) ? RULE("pytest.repeated-part")
                                                                         : NULL;
    if (!rule)
        return false;
    pytest_report_add_text(parser, sink, text);
    return EMIT(sink, EVENT_RUN_START, .rule = rule);
}

static bool read_closing(struct pytest *parser, struct event_sink *sink, const struct line *line)
{
    struct counts counts;
    if (!pytest_closing_read(sink->patterns, line->text, &counts))
        return false;
    counts.line = line->number;
    pytest_verbose_end(parser, sink);
    if (!EMIT(sink, EVENT_COUNTS, CONFIDENCE_ALONE, .rule = RULE("pytest.closing"), .counts = &counts)) {
        pytest_report_add_text(parser, sink, line->text);
        return true;
    }
    if (parser->interrupt_line)
        EMIT(sink, EVENT_INTERRUPT, .rule = RULE("pytest.interrupted"), .line = parser->interrupt_line,
             .text = buffer_span(&parser->stop_reason));
    /* A plugin that stops or fails the session has its reason printed last of all. */
    if (parser->stop_line) {
        EMIT(sink, EVENT_STOP, .line = parser->stop_line);
        EMIT(sink, EVENT_RUN_FAILURE, .rule = RULE("pytest.stopped-by-plugin"), .line = parser->stop_line,
             .text = buffer_span(&parser->stop_reason));
    }
    leave_session(parser);
    return true;
}

/* "!!!! KeyboardInterrupt !!!!" and its like. */
static bool read_stop(struct pytest *parser, struct event_sink *sink, const struct line *line)
{
    const struct span title = rule_title(line->text, '!');
    const bool is_orderly = span_contains(title, "stopping after ") || span_contains(title, " during collection");
    /* Once every test has run, it is likelier a child's, and is this session's only if its report ends there. */
    if (!is_orderly && is_interruption(title) && parser->section == SECTION_CAPTURED && parser->percent == 100) {
        parser->interrupt_line = line->number;
        buffer_set(&parser->stop_reason, title);
        return false;
    }
    if (is_orderly || is_interruption(title)) {
        pytest_report_start_part(parser, sink, PART_OTHER, NULL);
        return EMIT(sink, is_orderly ? EVENT_STOP : EVENT_INTERRUPT,
                    .rule = is_orderly ? RULE("pytest.stopped") : RULE("pytest.interrupted"), .text = title);
    }
    if (span_trim(line->text).length)
        parser->stop_line = title.length ? line->number : 0;
    if (title.length)
        buffer_set(&parser->stop_reason, title);
    if (parser->section)
        return false;
    if (span_starts(line->text, "INTERNALERROR>"))
        EMIT(sink, EVENT_INTERRUPT, .rule = RULE("pytest.internal-error"), .text = span_of("INTERNALERROR"));
    return span_starts(line->text, "Tests pass, but maximum allowed warnings exceeded") &&
           EMIT(sink, EVENT_RUN_FAILURE, .rule = RULE("pytest.too-many-warnings"), .text = span_trim_end(line->text));
}

static void read_progress(struct pytest *parser, struct event_sink *sink, const struct line *line)
{
    if (!line->text.length && parser->failure_shown) {
        EMIT(sink, EVENT_OUTPUT, .text = line->text);
        return;
    }
    parser->failure_shown = TG_PASSED;
    if (parser->progress == PROGRESS_NOT_BEGUN &&
        (pytest_preamble_read(parser, sink, line->text) || pytest_startup_read_error(sink, span_trim_end(line->text))))
        return;
    const struct span text = parser->progress == PROGRESS_DOTS ? line->text : pytest_verbose_read(parser, sink, line);
    if (!text.start || read_start_of_another(parser, sink, line, text))
        return;
    if (parser->progress == PROGRESS_VERBOSE)
        EMIT(sink, EVENT_OUTPUT, .text = text);
    else
        pytest_dots_read(parser, sink, text);
}

void pytest_read_in_session(struct pytest *parser, struct event_sink *sink, const struct line *line)
{
    if (parser->is_inline && !parser->progress && span_starts(line->text, "collected "))
        pytest_report_end_inline(parser, sink);
    if ((!parser->closing_line && read_closing(parser, sink, line)) || plugins_read(parser, sink, line) ||
        read_stop(parser, sink, line))
        return;
    const size_t width = span_trim_end(line->text).length;
    const enum part part = pytest_part_of(line->text);
    if (part && !is_repeated(parser, part)) {
        parser->width = parser->width ? parser->width : width;
        pytest_report_start_part(parser, sink, part, RULE("pytest.part"));
    } else if (!parser->part) {
        read_progress(parser, sink, line);
    } else if (read_start_of_another(parser, sink, line, line->text)) {
        return;
    } else if (width == parser->width && parser->section != SECTION_CAPTURED && rule_title(line->text, '=').length) {
        pytest_report_start_part(parser, sink, PART_OTHER, RULE("pytest.part-of-plugin"));
    } else {
        pytest_report_read(parser, sink, line);
    }
}

static bool read_line(void *state, struct event_sink *sink, const struct line *line)
{
    struct pytest *parser = state;
    if (sink->view.is_open && is_superseded(parser, &sink->view, line)) {
        EMIT(sink, EVENT_END);
    } else if (sink->view.is_open) {
        pytest_read_in_session(parser, sink, line);
    } else if (is_header(line) && !span_contains(line->text, ") ... ")) {
        /* After such a name, it is the first thing that another runner's first test printed. */
        leave_session(parser);
        EMIT(sink, EVENT_RUN_START, .traits = TRAIT_HEADER, .rule = RULE("pytest.header"));
        parser->header_width = span_at(line->text, 0) == '=' ? span_trim_end(line->text).length : 0;
        plugins_read(parser, sink, line);
    } else if (starts_session(sink, line)) {
        leave_session(parser);
        EMIT(sink, EVENT_RUN_START);
        pytest_read_in_session(parser, sink, line);
    }
    return false;
}

static enum event_kind peek(const void *state, struct event_sink *sink, const struct line *line)
{
    const struct pytest *parser = state;
    const enum part part = pytest_part_of(line->text);
    if (part)
        return is_repeated(parser, part) ? EVENT_OUTPUT : EVENT_REPORT;
    if (pytest_closing_read(sink->patterns, line->text, &(struct counts){0}))
        return EVENT_COUNTS;
    if (pytest_report_is_title(parser, line->text))
        return EVENT_FAILURE_HEADING;
    return (!parser->part || parser->is_inline) && parser->progress == PROGRESS_VERBOSE &&
                   result_line_opens_run(line->text)
               ? EVENT_TEST_START
               : EVENT_OUTPUT;
}

static void end_run(void *state, struct event_sink *sink)
{
    pytest_verbose_end(state, sink);
    plugins_end(state, sink);
    leave_session(state);
}

static void free_state(void *state)
{
    struct pytest *parser = state;
    buffer_free(&parser->reason);
    buffer_free(&parser->stop_reason);
    buffer_free(&parser->dots_file);
    buffer_free(&parser->held);
}

static const char *const harness[] = {"/_pytest/runner.py", "/_pytest/python.py", "/_pytest/unittest.py", NULL};

const struct parser pytest_parser = {"pytest",
                                     FAMILY_PYTEST,
                                     ACTIVITY_BUSY_ON_STDOUT,
                                     sizeof(struct pytest),
                                     may_start,
                                     read_line,
                                     end_run,
                                     free_state,
                                     peek,
                                     section_explain,
                                     node_title,
                                     node_from_title,
                                     section_test_file,
                                     harness};
