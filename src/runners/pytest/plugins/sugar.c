/* pytest-sugar: its own header, a progress line that is drawn again after each test, and each failure's section at
 * once, before the test's own line. Its closing lines are read in results.c. */
#include "base/memory.h"
#include "runners/pytest/node.h"
#include "runners/pytest/plugins.h"
#include "runners/pytest/report.h"

#define TICK "\xE2\x9C\x93"
#define CROSS "\xE2\xA8\xAF"
#define DASH "\xE2\x80\x95"

enum { MOST_PERCENT_SIGNS = 8, LEAST_INDENT = 20 };

/* " tests/test_a.py ✓✓s     50% █████     " */
struct progress_line {
    struct span name; /* a file, or under -v "file::Class.test"; empty where the line goes on from another */
    struct span letters;
    struct span output; /* under -s */
    bool has_bar;
};

static bool chop_letter(struct span *text, enum tg_status *status)
{
    static const char *const letters[] = {
        [TG_PASSED] = TICK, [TG_FAILED] = CROSS, [TG_SKIPPED] = "s", [TG_XFAILED] = "x", [TG_XPASSED] = "X"};
    for (*status = TG_PASSED; *status <= TG_XPASSED; (*status)++)
        if (letters[*status] && span_chop(text, letters[*status]))
            return true;
    return false;
}

static bool split_at_percent(struct span text, size_t at, struct progress_line *found)
{
    struct span after = span_from(text, at + 1);
    struct span before = span_head(text, at);
    if (!is_digit(span_last(before)) || (after.length && !span_skip(&after, " ")))
        return false;
    const size_t length = after.length;
    while (span_starts(after, "\xE2\x96"))
        after = span_from(after, strlen(DASH));
    *found = (struct progress_line){.output = span_trim_start(after), .has_bar = after.length < length};
    while (is_digit(span_last(before)))
        before.length--;
    const bool is_indented = before.length >= LEAST_INDENT;
    const struct span shown = span_trim(before);
    struct span name = shown;
    enum tg_status status;
    for (bool has_chopped = true; has_chopped;)
        has_chopped = chop_letter(&name, &status) || span_chop(&name, "R");
    found->letters = span_from(shown, name.length);
    found->name = span_trim_end(name);
    if (!name.length)
        return found->has_bar || is_indented;
    return found->letters.length && span_last(name) == ' ' && span_contains(name, ".") &&
           (found->has_bar || text.start[0] == ' ' || span_contains(found->letters, TICK));
}

static bool split_progress(struct span text, struct progress_line *found)
{
    for (size_t at = 0, tries = 0; tries < MOST_PERCENT_SIGNS && (at = span_find(text, at, "%")) != NOT_FOUND;
         at++, tries++)
        if (split_at_percent(text, at, found))
            return true;
    return false;
}

static void emit_test(struct pytest *parser, struct event_sink *sink, const struct progress_line *found,
                      enum tg_status status)
{
    const size_t file_end = span_find(found->name, 0, "::");
    node_from_title(sink->scratch, span_head(found->name, file_end), span_from(found->name, file_end + 2));
    parser->progress = PROGRESS_VERBOSE;
    const size_t retries = span_count_leading(found->letters, "R");
    for (size_t i = 0; i <= retries; i++) {
        const struct event result = {i < retries ? EVENT_RETRY : EVENT_RESULT, CONFIDENCE_CERTAIN,
                                     i < retries ? TG_FAILED : status, .rule = RULE("sugar.result")};
        if (EMIT(sink, EVENT_TEST_START, CONFIDENCE_CERTAIN, .traits = TRAIT_COARSE_RESULTS,
                 .test.name = buffer_span(sink->scratch), .result = &result))
            sink->take(sink, &result);
    }
}

static void emit_progress(struct pytest *parser, struct event_sink *sink, const struct progress_line *found)
{
    pytest_report_end_inline(parser, sink);
    struct span letters = found->letters;
    enum tg_status status;
    if (!chop_letter(&letters, &status)) {
        EMIT(sink, EVENT_DECORATION, .rule = RULE("sugar.progress"));
    } else if (span_contains(found->name, "::")) {
        emit_test(parser, sink, found, status);
    } else if (parser->progress != PROGRESS_VERBOSE) {
        /* Only the last letter is new, and a failure can wipe one out before it is drawn. */
        struct counts counts = {0};
        counts.statuses[status] = 1;
        parser->progress = PROGRESS_DOTS;
        EMIT(sink, EVENT_DOTS, CONFIDENCE_CERTAIN, .traits = TRAIT_MIXED | TRAIT_COARSE_RESULTS,
             .rule = RULE("sugar.progress"), .text = span_starts(found->name, "...") ? NO_SPAN : found->name,
             .counts = &counts);
    }
}

/* Nothing ends a progress line, so a test's output follows it, or the header of the session after a dead one. */
static void read_rest(struct pytest *parser, struct plugin_state *is_in_rest, struct event_sink *sink,
                      const struct line *line, struct span text)
{
    struct line rest = *line;
    rest.text = text;
    is_in_rest->value = true;
    if (text.length)
        pytest_read_in_session(parser, sink, &rest);
    is_in_rest->value = false;
}

/* A long title keeps one dash on each side. */
static struct span title_of(struct span text)
{
    text = span_trim_end(text);
    if (!span_starts(text, DASH) || !span_ends(text, DASH))
        return NO_SPAN;
    while (span_starts(text, DASH))
        text = span_from(text, strlen(DASH));
    while (span_ends(text, DASH))
        text.length -= strlen(DASH);
    return span_skip(&text, " ") && span_chop(&text, " ") ? text : NO_SPAN;
}

static bool is_header(struct span text)
{
    return span_starts(text, "Test session starts (platform: ") && span_contains(text, ", pytest-sugar ");
}

/* Under --no-header. */
static bool starts_session(struct span text)
{
    struct progress_line found;
    return span_contains(text, TICK) && split_progress(text, &found) && found.has_bar &&
           span_contains(found.name, ".py");
}

static bool read_line(struct pytest *parser, struct plugin_state *state, struct event_sink *sink,
                      const struct line *line)
{
    const struct span text = line->text;
    if (!(sink->view.traits & TRAIT_COARSE_RESULTS)) {
        if (parser->progress || parser->part || parser->has_collected || parser->header_width ||
            !(is_header(text) || starts_session(text)))
            return false;
        EMIT(sink, EVENT_DECORATION, .traits = TRAIT_COARSE_RESULTS, .rule = RULE("sugar.start"));
        if (is_header(text))
            return true;
    }
    if (state->value || (parser->part && !parser->is_inline))
        return false;
    struct progress_line found;
    if (title_of(text).length) {
        pytest_report_start_inline(parser, sink, title_of(text), RULE("sugar.heading"));
        return true;
    }
    if (split_progress(text, &found)) {
        emit_progress(parser, sink, &found);
        read_rest(parser, state, sink, line, found.output);
        return true;
    }
    /* With xdist, -v also prints "[gw0] PASSED file", which names no test. */
    return sink->view.traits & TRAIT_PARALLEL && span_starts(text, "[gw") && !span_contains(text, " -- Python ");
}

const struct plugin sugar_plugin = {.is_header = is_header, .starts_session = starts_session, .read = read_line};
