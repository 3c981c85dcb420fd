/* Follows a session from its header through its progress and report to its closing line, stepping over the sessions
 * that its tests print. */
#include "runners/pytest/pytest.h"

#include "base/memory.h"
#include "runners/pytest/chapters.h"
#include "runners/pytest/counting.h"
#include "runners/pytest/dots.h"
#include "runners/pytest/node.h"
#include "runners/pytest/result_line.h"
#include "runners/pytest/results.h"
#include "runners/pytest/settle.h"

#include <stdlib.h>

/* Weighing a closing line takes a pass over the session. */
enum { MOST_CLOSINGS_WEIGHED = 64 };

struct pytest {
    struct findings *findings;
    bool is_open;
    struct session session;
    struct results results;
    struct chapters chapters;
    struct buffer last_words; /* the output that the progress ended with */

    size_t nested;       /* sessions open within a test's output */
    bool nested_quiet;   /* one under -q, which has no header */
    bool nested_reports; /* the innermost has begun its own chapters */
    size_t closings_weighed;
    struct stats fallback; /* a closing line taken for a nested session's, which stands if no other comes */
};

static void *create(struct findings *findings)
{
    struct pytest *state = memory_new(1, sizeof *state);
    if (state)
        state->findings = findings;
    return state;
}

static void reset(struct pytest *state)
{
    session_free(&state->session);
    results_free(&state->results);
    chapters_free(&state->chapters);
    buffer_free(&state->last_words);
    *state = (struct pytest){.findings = state->findings};
}

static void destroy(void *state)
{
    reset(state);
    free(state);
}

static void end_progress(struct pytest *state)
{
    if (state->session.has_report)
        return;
    buffer_set(&state->last_words, clip_take(&state->results.output));
    clip_add(&state->results.output, buffer_span(&state->last_words));
    results_pause(&state->results, &state->session);
}

static void end_run(struct pytest *state, const struct stats *stats)
{
    end_progress(state);
    chapters_turn(&state->chapters, &state->session, CHAPTER_NONE);
    const struct last_words last_words = {buffer_span(&state->last_words), state->results.current,
                                          state->results.ends_unsure};
    struct tg_run *run = pytest_settle(&state->session, stats, &last_words);
    if (run)
        run_list_add(&state->findings->runs, run);
    reset(state);
}

static void finish(void *opaque)
{
    struct pytest *state = opaque;
    end_run(state, &state->fallback);
}

/* It may follow the id of the test that printed it, or that a dead session was running. */
static bool is_header(const struct line *line)
{
    struct span text = span_trim_end(line->text);
    if (span_last(text) != '=')
        return false;
    while (span_last(text) == '=')
        text.length--;
    return span_ends(text, "= test session starts ") && !line_looks_wrapped(line);
}

static bool is_in_section(const struct pytest *state)
{
    return state->chapters.place != TEXT_OUTSIDE;
}

/* A line of a test's output. A session that dies while it prints its report is too rare to look for a successor there.
 */
static enum claim pass_over(struct pytest *state, struct span text)
{
    if (state->session.has_report)
        chapters_add_text(&state->chapters, text);
    else if (state->session.style == STYLE_VERBOSE && !state->session.is_distributed)
        results_add_output(&state->results, text);
    return is_in_section(state) && !state->fallback.line ? CLAIM_OWN : CLAIM_OUTPUT;
}

static void weigh_as_fallback(struct pytest *state, const struct stats *stats)
{
    if (!state->fallback.line && state->closings_weighed++ < MOST_CLOSINGS_WEIGHED &&
        session_could_close(&state->session, stats))
        state->fallback = *stats;
}

static enum claim read_closing(struct pytest *state, const struct line *line, const struct stats *stats, bool has_rule)
{
    struct session *session = &state->session;
    const bool ends_nested = state->nested_quiet ? !has_rule : state->nested && has_rule;
    if (ends_nested || state->nested || (session->has_header && !has_rule)) {
        const enum claim claim = pass_over(state, line->text);
        /* The nested session may have died, leaving this line to the outer one. */
        if (is_in_section(state) && has_rule == session->has_header)
            weigh_as_fallback(state, stats);
        state->nested -= ends_nested && !state->nested_quiet;
        state->nested_quiet = false;
        return claim;
    }
    const bool is_amid_output = state->chapters.place == TEXT_CAPTURED ||
                                (!session->has_report && !session->cut_short && !session->is_distributed &&
                                 results_in_flight(&state->results, session));
    if (is_amid_output &&
        (state->closings_weighed++ >= MOST_CLOSINGS_WEIGHED || !session_could_close(session, stats))) {
        const enum claim claim = pass_over(state, line->text);
        state->fallback = state->fallback.line ? state->fallback : *stats;
        return claim;
    }
    end_run(state, stats);
    return CLAIM_CLOSED;
}

static enum claim read_nested(struct pytest *state, const struct line *line, enum chapter chapter)
{
    state->nested_reports |= chapter != CHAPTER_NONE;
    /* A title before any chapter is the outer session's: the nested one died. */
    if (state->nested_reports || !chapters_is_title(&state->chapters, line->text))
        return pass_over(state, line->text);
    state->nested = 0;
    state->nested_quiet = false;
    state->fallback.line = 0;
    chapters_read(&state->chapters, &state->session, line);
    return CLAIM_PROOF;
}

static void begin_nested(struct pytest *state, bool is_quiet)
{
    state->nested += !is_quiet;
    state->nested_quiet = is_quiet;
    state->nested_reports = false;
}

static enum claim turn_to(struct pytest *state, enum chapter chapter, const struct line *line)
{
    end_progress(state);
    state->session.has_report = true;
    state->fallback.line = 0;
    if (!state->chapters.width)
        state->chapters.width = span_trim_end(line->text).length;
    chapters_turn(&state->chapters, &state->session, chapter);
    return CLAIM_PROOF;
}

static bool is_interruption(struct span title)
{
    return span_starts(title, "KeyboardInterrupt") || span_contains(title, "Interrupted: ") ||
           span_contains(title, "Exit: ");
}

/* "!!!! KeyboardInterrupt !!!!" and its like. */
static bool read_alarm(struct pytest *state, struct span title)
{
    struct session *session = &state->session;
    const bool is_orderly = span_contains(title, "stopping after ") || span_contains(title, " during collection");
    if (!is_orderly && !is_interruption(title))
        return false;
    if (!is_orderly)
        session->cut_short = gleaning_keep_line(session->gleaning, title);
    session->is_stopped = true;
    return true;
}

/* Dots without a file go on from a full line. After a crash, a line left unfinished, or at a lower
 * percentage, they are a later run's under -q. */
static bool is_from_another_session(const struct pytest *state, struct span text, size_t percent)
{
    const struct session *session = &state->session;
    const bool has_crashed =
        !session->is_distributed && span_contains(buffer_span(&state->results.output.kept), "Fatal Python error: ");
    return session->file && !span_contains(text, ".py ") &&
           (has_crashed || session->is_mid_line || (session->percent != NOT_FOUND && percent < session->percent));
}

static enum claim read_progress(struct pytest *state, const struct line *line)
{
    struct session *session = &state->session;
    size_t percent = 0;
    session->last_line = line->number;
    if (session->style == STYLE_UNKNOWN)
        preamble_read(session, line->text);
    if (session->style != STYLE_DOTS) {
        struct span unread;
        const enum result_event event = results_read(&state->results, session, line, &unread);
        const bool is_running = !session->is_distributed && results_in_flight(&state->results, session);
        if (is_header(line) || (is_running && dots_recognise(unread, &percent))) {
            begin_nested(state, !is_header(line));
            return CLAIM_OUTPUT;
        }
        if (event == RESULT_OWN)
            state->fallback.line = 0;
        if (session->style == STYLE_VERBOSE)
            return event == RESULT_OWN ? CLAIM_PROOF : CLAIM_OUTPUT;
    } else {
        results_add_output(&state->results, line->text);
    }
    size_t later = 0;
    if (session->style == STYLE_DOTS && dots_recognise(line->text, &later) &&
        is_from_another_session(state, line->text, later)) {
        begin_nested(state, true);
    } else if (dots_read(session, line->text)) {
        clip_clear(&state->results.output);
        return CLAIM_PROOF;
    } else if (is_header(line)) {
        begin_nested(state, false);
    }
    return CLAIM_OUTPUT;
}

static enum claim read_report(struct pytest *state, const struct line *line)
{
    size_t percent = 0;
    const bool is_quiet_start = state->chapters.place == TEXT_CAPTURED && dots_recognise(line->text, &percent);
    if (is_header(line) || is_quiet_start) {
        begin_nested(state, is_quiet_start);
        return pass_over(state, line->text);
    }
    if (chapters_is_title(&state->chapters, line->text))
        state->fallback.line = 0;
    return chapters_read(&state->chapters, &state->session, line) && !state->fallback.line ? CLAIM_OWN : CLAIM_OUTPUT;
}

/* A session without a header may have no closing line either (-qq), and then ends where another begins. */
static bool is_superseded(const struct pytest *state, const struct line *line)
{
    const struct span text = line->text;
    const struct session *session = &state->session;
    size_t percent = 0;
    if (session->has_header || is_in_section(state) || results_in_flight(&state->results, session))
        return false;
    if (dots_recognise(text, &percent))
        return session->has_report || session->style == STYLE_VERBOSE ||
               (session->percent != NOT_FOUND && (percent < session->percent || session->percent == 100));
    /* The warnings summary lists ids, which a terminal's padding would make look like tests that have begun. */
    const struct span first = state->chapters.chapter == CHAPTER_OTHER ? span_trim_end(text) : text;
    return is_header(line) || ((session->has_report || session->style == STYLE_DOTS) && result_line_opens_run(first) &&
                               session->percent == 100);
}

static enum claim read_open(struct pytest *state, const struct line *line, struct span title)
{
    struct session *session = &state->session;
    const enum chapter chapter = title.length ? chapter_of(title) : CHAPTER_NONE;
    if (!state->fallback.line)
        stopwatch_see(&session->watch, line);
    struct stats stats;
    if (stats_read(session->gleaning, title.length ? title : span_trim_end(line->text), line->number, &stats))
        return read_closing(state, line, &stats, title.length);
    if (state->nested && is_header(line))
        begin_nested(state, false);
    /* pytest prints each of these chapters once, and in this order. */
    if (state->chapters.place == TEXT_CAPTURED && !state->nested && chapter >= CHAPTER_ERRORS &&
        chapter <= CHAPTER_FAILURES && chapter <= state->chapters.chapter)
        state->nested_quiet = true;
    if (state->nested || state->nested_quiet)
        return read_nested(state, line, chapter);

    if (chapter != CHAPTER_NONE)
        return turn_to(state, chapter, line);
    if (read_alarm(state, rule_title(line->text, '!')))
        return turn_to(state, CHAPTER_OTHER, line);
    if (span_starts(line->text, "INTERNALERROR>") && !is_in_section(state))
        session->cut_short = "INTERNALERROR";
    if (!session->has_report)
        return read_progress(state, line);
    if (title.length && !is_header(line) && state->chapters.place != TEXT_CAPTURED &&
        span_trim_end(line->text).length == state->chapters.width)
        return turn_to(state, CHAPTER_OTHER, line);
    return read_report(state, line);
}

/* Most lines of a log are a build's, and their last byte rules them out: it is that of a rule, a marker, a duration, a
 * reason, a status word, "nodes..." or an id. */
static bool may_open(struct span text)
{
    static const bool endings[256] = {
        ['='] = true, [']'] = true, ['s'] = true, [')'] = true, ['D'] = true, ['R'] = true,
        ['L'] = true, ['S'] = true, ['.'] = true, ['!'] = true, [' '] = true};
    return endings[(unsigned char)span_last(text)] || span_starts(text, "[gw") || span_starts(text, "INTERNALERROR>");
}

static bool opens(const struct pytest *state, const struct line *line, struct span title)
{
    struct stats stats;
    size_t percent = 0;
    const enum chapter chapter = title.length ? chapter_of(title) : CHAPTER_NONE;
    return chapter == CHAPTER_ERRORS || chapter == CHAPTER_FAILURES || chapter == CHAPTER_SUMMARY || is_header(line) ||
           dots_recognise(line->text, &percent) || dots_is_workers_start(line->text) ||
           is_interruption(rule_title(line->text, '!')) || span_starts(line->text, "INTERNALERROR>") ||
           result_line_opens_run(line->text) ||
           stats_read(state->findings->gleaning, title.length ? title : span_trim_end(line->text), line->number,
                      &stats);
}

static enum claim read_line(void *opaque, const struct line *line)
{
    struct pytest *state = opaque;
    if (!state->is_open && !may_open(line->text))
        return CLAIM_IDLE;
    const struct span title = rule_title(line->text, '=');
    if (state->is_open)
        return !state->nested && !state->nested_quiet && is_superseded(state, line) ? CLAIM_OVER
                                                                                    : read_open(state, line, title);
    if (!opens(state, line, title))
        return CLAIM_IDLE;
    state->is_open = true;
    state->session = session_new(state->findings, line);
    state->results = results_new(state->findings->gleaning);
    state->chapters = chapters_new(state->findings->gleaning);
    state->session.has_header = is_header(line);
    return state->session.has_header ? CLAIM_OWN : read_open(state, line, title);
}

/* A frame shows neither the class nor the root folder. */
static void name_test(struct gleaning *gleaning, struct tg_test *test, struct span file, struct span function)
{
    struct buffer id = {0};
    node_from_title(&id, file, function);
    node_apply(gleaning, test, buffer_span(&id));
    buffer_free(&id);
}

static const char *const harness[] = {"/_pytest/runner.py", "/_pytest/python.py", "/_pytest/unittest.py", NULL};

const struct runner_reader pytest_runner = {
    "pytest", ACTIVITY_BUSY_ON_STDOUT, create, read_line, finish, destroy, harness, name_test};
