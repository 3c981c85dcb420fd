/* subunit-trace, which is what stestr prints: "{0} m.T.test_a [0.1s] ... ok", each test's attachments below its line,
 * the failures again, and the totals. A test has a line only once it has ended. */
#include "runners/count_words.h"
#include "runners/plain.h"
#include "runners/traceback.h"

enum { LIST_RULE = 30 };

struct stestr {
    enum { PHASE_RESULTS, PHASE_FAILURES, PHASE_TOTALS } phase;
    enum event_kind text_kind; /* of the lines of the present attachment */
    bool is_in_section;
    bool is_echo;     /* the section was printed before, below its test's line */
    bool has_details; /* some failure's were printed there */
    enum { AFTER_TEXT, AFTER_FIRST_LINE, AFTER_FRAME, AFTER_SOURCE } previous;
    struct buffer id; /* in the list of failures, a line that may turn out to be underlined */
    size_t id_line;   /* 0 if none is held */
    struct counts counts;
};

static const char result_pattern[] =
    "\\{\\d++\\} (?<id>\\S.*?)(?: \\[(?:(?<seconds>\\d++\\.\\d++)s(?: [+-]?[\\d.]++%)?)?\\] \\.\\.\\. "
    "(?:ok|(?<failed>FAILED)|(?<died>inprogress|unknown))| \\.\\.\\. (?<skipped>SKIPPED)(?::(?<reason>.*+))?)$";
static const char total_pattern[] = "^Ran: (?<tests>\\d++ tests) in (?<seconds>[\\d.]++) sec\\.$";
static const char failures_pattern[] = "^Failed \\d++ tests - output below:$";

static bool may_be_result(struct span text)
{
    const size_t brace = span_find_byte(text, '{');
    return brace != NOT_FOUND && span_find(text, brace, " ... ") != NOT_FOUND;
}

static bool may_start(struct span text)
{
    return may_be_result(text) || span_ends(span_trim_end(text), " sec.") ||
           span_ends(span_trim_end(text), " output below:");
}

static void start_section(struct stestr *parser, struct event_sink *sink, struct span id, size_t line, const char *rule)
{
    EMIT(sink, EVENT_FAILURE_HEADING, CONFIDENCE_ALONE, TG_FAILED, TRAIT_COARSE_RESULTS, rule, line,
         .test = test_name_of_id(id), .text = id);
    parser->is_in_section = true;
    parser->text_kind = EVENT_OUTPUT;
}

static bool read_result(struct stestr *parser, struct event_sink *sink, struct span text)
{
    const struct pattern *match = may_be_result(text) ? patterns_match(sink->patterns, result_pattern, text) : NULL;
    if (!match || (!sink->view.is_open && span_contains(span_head(text, span_find_byte(text, '{')), " ... ")))
        return false;
    const struct span id = pattern_group(match, "id");
    const struct test_name test = test_name_of_id(id);
    const double seconds = seconds_in(match, "seconds");
    struct event result = {EVENT_RESULT,
                           CONFIDENCE_ALONE,
                           .rule = RULE("stestr.result"),
                           .text = span_trim(pattern_group(match, "reason")),
                           .duration = seconds,
                           .has_duration = seconds >= 0};
    result.status = pattern_group(match, "failed").length    ? TG_FAILED
                    : pattern_group(match, "skipped").length ? TG_SKIPPED
                                                             : TG_PASSED;
    const bool has_died = pattern_group(match, "died").length;
    parser->phase = PHASE_RESULTS;
    parser->is_in_section = parser->is_echo = false;
    parser->text_kind = EVENT_OUTPUT;
    /* An error in a failed test's teardown has a line of its own, which takes no time. */
    if (result.status == TG_FAILED && seconds <= 0 && sink->view.is_open && test_name_is(&test, sink->view.test_id)) {
        EMIT(sink, EVENT_SUBTEST, CONFIDENCE_ALONE, TG_FAILED, .rule = RULE("stestr.second-result"));
    } else {
        EMIT(sink, EVENT_TEST_START, CONFIDENCE_ALONE, .traits = TRAIT_COARSE_RESULTS | TRAIT_PARALLEL, .test = test);
        if (has_died)
            EMIT(sink, EVENT_INTERRUPT, .rule = RULE("stestr.worker-died"),
                 .text = span_of("its worker exited without a result"));
        else
            sink->take(sink, &result);
    }
    buffer_set(&parser->id, result.status == TG_FAILED ? id : NO_SPAN);
    return true;
}

/* Each piece of an attachment is indented and followed by a line break. A frame and its source are one piece. */
static void read_attachment(struct stestr *parser, struct event_sink *sink, struct span text, size_t line)
{
    const struct span content = span_trim(text);
    const size_t indent = span_count_leading(text, " ");
    const bool is_source = (parser->previous == AFTER_FRAME && indent == strlen("    ")) ||
                           (parser->previous == AFTER_SOURCE && span_starts_among(content, "~^"));
    const bool ends_piece = !content.length && parser->previous != AFTER_TEXT;
    if (parser->text_kind != EVENT_OUTPUT && !is_source)
        span_skip(&text, "    ");
    parser->previous = is_source                                        ? AFTER_SOURCE
                       : span_starts(content, "File \"")                ? AFTER_FRAME
                       : span_starts(content, "Traceback (most recent") ? AFTER_FIRST_LINE
                                                                        : AFTER_TEXT;
    if (parser->is_echo)
        EMIT(sink, EVENT_ECHO, .rule = RULE("stestr.failure-again"), .line = line);
    else if (!ends_piece || parser->text_kind != EVENT_TRACEBACK)
        EMIT(sink, parser->text_kind, .line = line, .text = text);
}

/* "Captured traceback:" over a line of tildes. */
static bool read_title(struct stestr *parser, struct event_sink *sink, struct span text)
{
    const bool is_title = span_starts(text, "Captured ") && span_last(text) == ':';
    if (parser->is_echo || (!is_title && !(span_starts(text, "~~~~~~~~~~") && is_rule(text, '~', text.length))))
        return false;
    if (is_title && parser->phase == PHASE_RESULTS && parser->id.length && !parser->is_in_section) {
        start_section(parser, sink, buffer_span(&parser->id), 0, RULE("stestr.attachment"));
        parser->has_details = true;
    }
    if (is_title && parser->is_in_section)
        parser->text_kind = span_starts(text, "Captured traceback") ? EVENT_TRACEBACK : EVENT_CAPTURED;
    if (is_title && parser->text_kind != EVENT_TRACEBACK)
        EMIT(sink, parser->text_kind, .rule = RULE("stestr.attachment"), .text = text);
    else
        EMIT(sink, EVENT_DECORATION, .rule = RULE("stestr.attachment"));
    return true;
}

/* The list of failures gives an id with its tags, "m.T.test_a[id-7,smoke]", which the line of its result leaves out. */
static struct span without_tags(struct buffer *out, struct span id)
{
    const size_t start = span_find_byte(id, '[');
    const size_t end = span_find_byte(id, ']');
    if (!start || start == NOT_FOUND || end == NOT_FOUND || end < start)
        return id;
    buffer_set(out, span_head(id, start));
    buffer_add(out, span_from(id, end + 1));
    return buffer_span(out);
}

static size_t count_characters(struct span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += !is_utf8_continuation(text.start[i]);
    return count;
}

static void release_id(struct stestr *parser, struct event_sink *sink)
{
    if (parser->id_line)
        read_attachment(parser, sink, buffer_span(&parser->id), parser->id_line);
    parser->id_line = 0;
}

static bool read_heading(struct stestr *parser, struct event_sink *sink, const struct line *line)
{
    const struct span text = span_trim_end(line->text);
    if (parser->id_line && is_rule(text, '-', text.length) &&
        text.length == count_characters(buffer_span(&parser->id))) {
        const struct span id = without_tags(sink->scratch, buffer_span(&parser->id));
        const struct test_name test = test_name_of_id(id);
        struct buffer known = {0};
        buffer_add(&known, test.owner);
        buffer_add_text(&known, test.owner.length ? "." : "");
        buffer_add(&known, test.name);
        parser->is_echo = parser->has_details && sink->knows(sink, buffer_span(&known));
        buffer_free(&known);
        if (parser->is_echo)
            EMIT(sink, EVENT_REPORT, CONFIDENCE_ALONE, .rule = RULE("stestr.failure-again"), .line = parser->id_line);
        else
            start_section(parser, sink, id, parser->id_line, RULE("stestr.heading"));
        parser->id_line = 0;
        return true;
    }
    release_id(parser, sink);
    if (!is_word(span_at(text, 0)) || span_last(text) == ':' || span_contains(text, ": ") || !span_contains(text, "."))
        return false;
    buffer_set(&parser->id, text);
    parser->id_line = line->number;
    return true;
}

static void leave_run(struct stestr *parser)
{
    *parser = (struct stestr){.id = parser->id};
    parser->id.length = 0;
}

/* "Ran: 3 tests in 0.1 sec." over one " - Passed: 3" for each status, of which "Failed" is the last. */
static bool read_totals(struct stestr *parser, struct event_sink *sink, const struct line *line)
{
    struct counts *counts = &parser->counts;
    struct span text = span_trim(line->text);
    const struct pattern *match =
        span_starts(text, "Ran: ") ? patterns_match(sink->patterns, total_pattern, text) : NULL;
    if (match) {
        release_id(parser, sink);
        *counts = counts_new(line->number);
        counts_read_list(counts, pattern_group(match, "tests"));

        counts->duration = seconds_in(match, "seconds");
        parser->phase = PHASE_TOTALS;
        parser->is_echo = parser->is_in_section = false;
        parser->text_kind = EVENT_OUTPUT;
        return EMIT(sink, EVENT_REPORT, CONFIDENCE_ALONE, .traits = TRAIT_COARSE_RESULTS,
                    .rule = RULE("stestr.totals"));
    }
    if (parser->phase != PHASE_TOTALS || !span_skip(&text, "- "))
        return false;
    counts_read_list(counts, text);

    if (!span_starts(text, "Failed: "))
        return EMIT(sink, EVENT_DECORATION, .rule = RULE("stestr.totals"));
    /* The total counts results and not tests, and also the tests whose worker died, which have no status. */
    counts->failed =
        counts->tests > counts->statuses[TG_PASSED] + counts->statuses[TG_SKIPPED] + counts->statuses[TG_XFAILED];
    counts->tests = NOT_FOUND;
    EMIT(sink, EVENT_COUNTS, CONFIDENCE_ALONE, .rule = RULE("stestr.totals"), .counts = counts);
    leave_run(parser);
    return true;
}

static bool read_line(void *state, struct event_sink *sink, const struct line *line)
{
    struct stestr *parser = state;
    const struct span text = sink->view.is_open ? span_trim_end(line->text) : span_trim(line->text);
    /* What is indented within an attachment is quoted, even if it is another run. */
    const bool is_quoted = span_starts(text, "    ") && sink->view.is_open;
    if (!is_quoted &&
        ((parser->phase != PHASE_FAILURES && read_result(parser, sink, text)) || read_totals(parser, sink, line)))
        return false;
    if (span_starts(text, "Failed ") && patterns_match(sink->patterns, failures_pattern, text)) {
        parser->phase = PHASE_FAILURES;
        parser->is_in_section = false;
        parser->text_kind = EVENT_OUTPUT;
        EMIT(sink, EVENT_REPORT, CONFIDENCE_ALONE, .rule = RULE("stestr.failures"));
    } else if (!sink->view.is_open) {
        return false;
    } else if (is_rule(text, '=', LIST_RULE) || span_is(text, "======") || span_is(text, "Totals")) {
        release_id(parser, sink);
        EMIT(sink, EVENT_DECORATION, .rule = RULE("stestr.rule"));
    } else if (!(parser->phase == PHASE_FAILURES && read_heading(parser, sink, line)) &&
               !read_title(parser, sink, text)) {
        read_attachment(parser, sink, line->text, 0);
    }
    return false;
}

static void end_run(void *state, struct event_sink *sink)
{
    release_id(state, sink);
    leave_run(state);
}

static void free_state(void *state)
{
    buffer_free(&((struct stestr *)state)->id);
}

const struct parser stestr_parser = {
    "stestr", FAMILY_PLAIN, ACTIVITY_BUSY_ON_STDOUT,     sizeof(struct stestr), may_start, read_line,
    end_run,  free_state,   .explain = traceback_explain};
