/* What follows the tests: the slowest, the unexpected passes, and a section for each exception and each failure. */
#include "runners/sympy/state.h"
#include "runners/traceback.h"

enum { SHORTEST_RULE = 20 };

static const char slow_pattern[] = "^(?<name>\\S++) - Took (?<seconds>[\\d.]++) seconds$";

/* Follows a traceback, which has no first line of its own in old versions. True if the line is an exception's. */
static bool follow_chain(enum chain_place *place, bool is_frame, struct span line, struct failure *failure)
{
    if (span_starts(line, "During handling of the above") || span_starts(line, "The above exception was the direct"))
        *place = CHAIN_BEFORE_FRAMES;
    else if (is_frame && *place == CHAIN_BEFORE_FRAMES)
        *place = CHAIN_IN_FRAMES;
    struct span type;
    struct span message;
    /* Where indentation was lost, a line of source such as "raise" must not pass for an exception. */
    if (*place != CHAIN_IN_FRAMES || !exception_parse(line, &type, &message) ||
        (span_starts_among(type, "abcdefghijklmnopqrstuvwxyz") && !message.length && !span_contains(type, ".")))
        return false;
    failure->exception = type;
    failure->message = message;
    *place = CHAIN_IN_MESSAGE;
    return true;
}

struct failure sympy_explain(struct patterns *patterns, struct span text, struct span file, struct span name)
{
    struct failure failure = {0};
    struct location location = {.own_file = file};
    enum chain_place place = CHAIN_BEFORE_FRAMES;
    for (struct span line; span_split(&text, '\n', &line);) {
        struct frame frame;
        const bool is_frame = place != CHAIN_IN_MESSAGE && frame_parse(patterns, line, &frame);
        if (is_frame)
            location_consider(&location, &frame, name);
        if (place == CHAIN_IN_FRAMES && span_is(line, "Failed example:")) {
            failure.message = span_trim(span_head(text, span_find_byte(text, '\n')));
            failure.exception = span_head(line, line.length - 1);
            break;
        }
        if (!follow_chain(&place, is_frame, line, &failure) && place == CHAIN_IN_MESSAGE && !failure.message.length)
            failure.message = span_trim(line);
    }
    location_apply(&location, &failure);
    return failure;
}

/* The progress lines give a file from the root of the checkout on. */
static struct span from_root(struct span path)
{
    for (size_t at = path.length; at-- > 0;)
        if (span_starts(span_from(path, at), "/sympy/") || span_starts(span_from(path, at), "\\sympy\\"))
            return span_from(path, at + 1);
    return path;
}

static struct test_name test_in(struct event_sink *sink, struct span file, struct span function)
{
    buffer_set(sink->scratch, file);
    buffer_add_text(sink->scratch, "::");
    buffer_add(sink->scratch, function);
    return (struct test_name){.name = buffer_span(sink->scratch)};
}

/* "path.py:test_a", with two colons in newer versions; or a file's whole path; or a doctest's dotted name. */
static void read_heading(struct sympy *parser, struct event_sink *sink, struct span title)
{
    const size_t colon = span_find(title, 0, ".py:");
    struct event heading = {EVENT_FAILURE_HEADING, CONFIDENCE_ALONE, TG_ERRORED, .rule = RULE("sympy.heading"),
                            .text = title};
    if (colon != NOT_FOUND) {
        struct span function = span_from(title, colon + strlen(".py:"));
        span_skip(&function, ":");
        heading.test = test_in(sink, span_head(title, colon + strlen(".py")), function);
    } else if (span_ends(title, ".py")) {
        heading.test.name = from_root(title);
        heading.traits = TRAIT_COLLECTION;
    } else {
        heading.test.name = title;
        heading.status = title.length ? TG_FAILED : TG_ERRORED;
    }
    sink->take(sink, &heading);
    parser->chain = heading.status == TG_FAILED ? CHAIN_IN_MESSAGE : CHAIN_BEFORE_FRAMES;
    parser->has_frame = heading.status == TG_FAILED || heading.traits;
}

static void read_section(struct sympy *parser, struct event_sink *sink, struct span text)
{
    struct frame frame;
    const bool is_frame = parser->chain == CHAIN_BEFORE_FRAMES && frame_parse(sink->patterns, text, &frame);
    /* An exception while a file is loaded is headed by whichever test ran last. */
    if (is_frame && !parser->has_frame && (!frame.function.length || span_is(frame.function, "<module>")))
        EMIT(sink, EVENT_DESCRIPTION, .rule = RULE("sympy.failed-load"), .test.name = from_root(frame.file));
    parser->has_frame |= is_frame;
    EMIT(sink, EVENT_TRACEBACK, .text = text);
    /* Only this very type makes a failure; any other is counted as an exception. */
    struct failure failure;
    if (follow_chain(&parser->chain, is_frame, text, &failure))
        EMIT(sink, EVENT_RESULT, .status = span_is(failure.exception, "AssertionError") ? TG_FAILED : TG_ERRORED);
}

/* Old versions leave out the file. */
static void read_slow(const struct sympy *parser, struct event_sink *sink, struct span text)
{
    const struct pattern *match = patterns_match(sink->patterns, slow_pattern, text);
    const struct span name = match ? pattern_group(match, "name") : NO_SPAN;
    const bool has_file = span_contains(name, "::");
    if (!has_file && (!match || parser->file_count != 1))
        return;
    struct test_name test = {.name = name};
    if (!has_file)
        test = test_in(sink, buffer_span(&parser->file), name);
    EMIT(sink, EVENT_DURATION, .rule = RULE("sympy.duration"), .test = test, .duration = seconds_in(match, "seconds"),
         .has_duration = true);
}

static void read_xpassed(struct event_sink *sink, struct span text)
{
    const size_t colon = span_find(text, 0, ".py: ");
    if (colon != NOT_FOUND)
        EMIT(sink, EVENT_SUMMARY, CONFIDENCE_ALONE, TG_XPASSED, .rule = RULE("sympy.xpassed"),
             .test = test_in(sink, span_head(text, colon + strlen(".py")), span_from(text, colon + strlen(".py: "))));
}

/* A title has a space on either side, and as many underscores as there is room for. */
static struct span title_of(struct span text)
{
    const size_t left = span_count_leading(text, "_");
    if (span_at(text, left) == ' ' || left == text.length)
        text = span_from(text, left);
    const size_t space = span_find_last_byte(text, ' ');
    const struct span right = span_from(span_from(text, space), 1);
    return span_trim(span_count_leading(right, "_") == right.length ? span_head(text, space) : text);
}

bool sympy_report_read(struct sympy *parser, struct event_sink *sink, struct span text)
{
    const struct span trimmed = span_trim_end(text);
    const struct span title = span_starts(text, "__") ? title_of(trimmed) : NO_SPAN;
    if (parser->phase == SYMPY_HEADING) {
        const struct span heading = title_of(trimmed);
        parser->phase = SYMPY_SECTION;
        if (span_contains(heading, " ") && !span_ends(heading, ".py"))
            read_section(parser, sink, text);
        else
            read_heading(parser, sink, heading);
    } else if (trimmed.length >= SHORTEST_RULE && is_rule(trimmed, '_', trimmed.length) &&
               (parser->phase != SYMPY_SECTION || trimmed.length == parser->rule_length)) {
        parser->phase = SYMPY_HEADING;
        parser->rule_length = trimmed.length;
        EMIT(sink, EVENT_REPORT, CONFIDENCE_ALONE, .rule = RULE("sympy.rule"));
    } else if (parser->phase == SYMPY_SECTION) {
        read_section(parser, sink, text);
    } else if (span_is(title, "slowest tests") || span_is(title, "unexpectedly fast tests") ||
               span_is(title, "xpassed tests")) {
        parser->phase = span_starts(title, "x") ? SYMPY_XPASSED : SYMPY_SLOWEST;
        EMIT(sink, EVENT_REPORT, CONFIDENCE_ALONE, .rule = RULE("sympy.list"));
    } else if (parser->phase == SYMPY_SLOWEST) {
        read_slow(parser, sink, trimmed);
    } else if (parser->phase == SYMPY_XPASSED) {
        read_xpassed(sink, trimmed);
    }
    return parser->phase != SYMPY_BETWEEN_FILES;
}
