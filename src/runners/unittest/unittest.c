/* Follows a run from its progress lines through its report to its closing lines. */
#include "runners/unittest/unittest.h"

#include "runners/traceback.h"
#include "runners/unittest/closing.h"
#include "runners/unittest/copy.h"
#include "runners/unittest/dialects.h"
#include "runners/unittest/report.h"
#include "runners/unittest/verbose.h"

/* Buffered stdout can come between "Ran N" and the outcome. */
enum { MOST_LINES_BEFORE_OUTCOME = 200 };

/* The lines that matter hold " ...", or start like "Ran", "Stdout:" or dots, or end like a rule, a name, a reason or
 * a result on a line of its own. */
static bool may_start(struct span text)
{
    static const bool starts[256] = {['R'] = true, ['S'] = true, ['.'] = true, ['F'] = true, ['E'] = true};
    static const bool endings[256] = {
        ['='] = true, ['-'] = true, [')'] = true, ['\''] = true, ['"'] = true, [' '] = true, ['.'] = true};
    const char first = span_at(text, 0);
    return starts[(unsigned char)first] || endings[(unsigned char)span_last(text)] || dialects_may_start(first) ||
           span_ends(text, "ERROR") || span_is(text, "ok") || span_contains(text, " ...") || may_be_bare_name(text);
}

static void leave_run(struct unittest *parser)
{
    parser->phase = PHASE_PROGRESS;
    parser->held_rule = '\0';
    parser->held.line = parser->interrupted.line = parser->total.line = 0;
    parser->last_skip_lacks_duration = false;
    parser->follow_captured = 0;
    dialects_end_run(parser);
}

static struct counts held_counts(const struct unittest *parser, struct event_sink *sink, size_t line)
{
    struct counts counts = {.tests = NOT_FOUND, .duration = -1, .line = parser->total.line ? parser->total.line : line};
    if (parser->total.line)
        closing_read_total(sink->patterns, buffer_span(&parser->total.text), &counts);
    return counts;
}

/* A total whose outcome never came ends the run if it had the runner's rule above it. */
static bool give_up_on_outcome(struct unittest *parser, struct event_sink *sink)
{
    const struct counts counts = held_counts(parser, sink, 0);
    const bool has_ended = parser->total.line && parser->total.follows_rule &&
                           EMIT(sink, EVENT_COUNTS, CONFIDENCE_ALONE, .rule = RULE("unittest.total-alone"),
                                .line = counts.line, .counts = &counts);
    parser->total.line = 0;
    return has_ended;
}

static bool read_outcome(struct unittest *parser, struct event_sink *sink, const struct line *line)
{
    struct counts counts = held_counts(parser, sink, line->number);
    if (!closing_read_outcome(sink->patterns, line->text, &counts))
        return false;
    const size_t total_line = parser->total.line;
    const char *const rule = dialects_correct_counts(parser, &counts);
    if (EMIT(sink, EVENT_COUNTS, CONFIDENCE_ALONE, .counts = &counts,
             .rule = rule         ? rule
                     : total_line ? RULE("unittest.outcome")
                                  : RULE("unittest.outcome-alone"))) {
        leave_run(parser);
        copy_await(&parser->copy);
        return true;
    }
    unittest_report_leave_quoted_run(parser, counts.statuses[TG_FAILED] + counts.statuses[TG_ERRORED]);
    if (total_line)
        unittest_report_add_text(parser, sink, buffer_span(&parser->total.text), total_line);
    unittest_report_add_text(parser, sink, line->text, 0);
    copy_record(&parser->copy, buffer_span(&parser->total.text));
    copy_record(&parser->copy, line->text);
    parser->total.line = 0;
    parser->held_rule = '\0';
    return true;
}

static bool read_closing(struct unittest *parser, struct event_sink *sink, const struct line *line)
{
    if (parser->total.line) {
        const bool goes_on = span_contains(line->text, " ... ") || span_starts(line->text, "====");
        if (read_outcome(parser, sink, line) ||
            (!goes_on && line->number - parser->total.line < MOST_LINES_BEFORE_OUTCOME))
            return true;
        if (give_up_on_outcome(parser, sink))
            return EMIT(sink, EVENT_END);
    }
    /* Within a run, a test may print such lines; the runner's have a rule above them. */
    const bool follows_rule = parser->held_rule == '-';
    if (follows_rule && sink->view.is_open && span_starts(line->text, "FAILED (") && read_outcome(parser, sink, line))
        return true;
    if (!span_starts(line->text, "Ran ") ||
        (!follows_rule && sink->view.is_open && !dialects_lack_closing_rule(parser)) ||
        !closing_read_total(sink->patterns, line->text, &(struct counts){0}))
        return false;
    buffer_set(&parser->total.text, line->text);
    parser->total.line = line->number;
    parser->total.follows_rule = follows_rule;
    parser->held_rule = '\0';
    parser->held.line = 0;
    EMIT(sink, EVENT_DECORATION, .rule = RULE("unittest.total"));
    return true;
}

static bool read_line(void *state, struct event_sink *sink, const struct line *line)
{
    struct unittest *parser = state;
    if (parser->copy.phase >= COPY_AWAITED && !sink->view.is_open && copy_read(&parser->copy, line->text)) {
        EMIT(sink, EVENT_ECHO, .rule = RULE("unittest.late-output-copy"));
    } else if (!read_closing(parser, sink, line)) {
        if (!unittest_report_read(parser, sink, line))
            unittest_verbose_read(parser, sink, line);
        else if (parser->phase != PHASE_PROGRESS)
            copy_record(&parser->copy, line->text);
    }
    return parser->held.line || parser->held_rule || parser->total.line || parser->phase != PHASE_PROGRESS ||
           parser->copy.phase == COPY_UNDER_WAY;
}

static void end_run(void *state, struct event_sink *sink)
{
    give_up_on_outcome(state, sink);
    leave_run(state);
}

static void free_state(void *state)
{
    struct unittest *parser = state;
    buffer_free(&parser->held.text);
    buffer_free(&parser->interrupted.text);
    buffer_free(&parser->total.text);
    copy_free(&parser->copy);
}

/* A frame does not show the class, so the id is the file's module and the method. */
static void id_of(struct buffer *id, struct span file, struct span function)
{
    file = path_base(file);
    span_chop(&file, ".py");
    buffer_set(id, file);
    buffer_add_byte(id, '.');
    buffer_add(id, function);
}

static struct failure explain(struct patterns *patterns, struct span text, struct span file, struct span name)
{
    struct failure failure = traceback_explain(patterns, text, file, name);
    dialects_explain(patterns, text, name, &failure);
    return failure;
}

static const char *const harness[] = {"/unittest/case.py", "/unittest/suite.py", "/unittest/async_case.py",
                                      "/nose/case.py", NULL};

const struct parser unittest_parser = {"unittest",         FAMILY_UNITTEST, ACTIVITY_BUSY,     sizeof(struct unittest),
                                       may_start,          read_line,       end_run,           free_state,
                                       .explain = explain, .id_of = id_of,  .harness = harness};
