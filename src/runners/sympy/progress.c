/* "sympy/core/tests/test_a.py[3] .Fs      [FAIL]", or under --verbose the file over one "test_b ok" for each test. */
#include "runners/sympy/state.h"

/* A file that raises while it is loaded leaves an "E" before the name of the next. */
static const char file_pattern[] =
    "(?:^E*(?=[a-z])|(?<![\\w./\\\\-]))(?<file>[\\w./\\\\-]++)(?<=\\.py)\\[(?:\\d++|(?<unloaded>\\?))\\](?: |$)";

/* In the order of enum tg_status, and then the further letters for a skip: slow, timed out, interrupted. */
static const char letters[] = ".FEsfXwTK";

static enum tg_status status_of(char letter)
{
    const size_t index = (size_t)(strchr(letters, letter) - letters);
    return index > TG_XPASSED ? TG_SKIPPED : (enum tg_status)index;
}

/* A result is the last thing that is written for a test, so it ends a line. */
static struct event result_of(struct span text)
{
    struct event result = {EVENT_RESULT, .rule = RULE("sympy.result")};
    struct span before = span_head(text, text.length - 1);
    const struct span letter = span_from(text, before.length);
    if (span_ends(text, "ok")) {
        before.length--;
    } else if (span_starts_among(letter, "FEfX")) {
        result.status = status_of(span_last(text));
    } else if (span_is(letter, "s") ? !before.length || span_last(before) == ' '
                                    : span_ends(text, "Slow w") || span_ends(text, "Timeout T") ||
                                          span_ends(text, "KeyboardInterrupt K")) {
        before = span_trim(before);
        return (struct event){EVENT_RESULT, CONFIDENCE_ALONE, TG_SKIPPED, .rule = RULE("sympy.skip"),
                              .text = span_is(before, "-") ? NO_SPAN : before};
    } else if (span_is(text, "T")) {
        return (struct event){EVENT_RESULT, CONFIDENCE_ALONE, TG_ERRORED, .rule = RULE("sympy.timeout")};
    } else {
        return result;
    }
    result.confidence = before.length ? CONFIDENCE_AT_END : CONFIDENCE_ALONE;
    result.output = before;
    return result;
}

static void read_result(struct sympy *parser, struct event_sink *sink, struct span text)
{
    struct event result = result_of(text);
    /* A reason that reaches the edge of the screen leaves its letter for the next line. */
    if (span_is(text, "s"))
        result.text = buffer_span(&parser->reason);
    /* Any line of output may end in " s". */
    if (result.status == TG_SKIPPED && !sink->view.is_running)
        result.confidence = CONFIDENCE_AT_END;
    const bool is_taken = result.confidence && sink->take(sink, &result);
    parser->has_result |= is_taken;
    if (!is_taken || result.confidence < CONFIDENCE_ALONE)
        EMIT(sink, EVENT_OUTPUT, .text = text);
    buffer_set(&parser->reason, is_taken ? NO_SPAN : span_trim(text));
}

/* A decorator can give a test any name, and a doctest has that of its object. */
static bool read_test(struct sympy *parser, struct event_sink *sink, struct span text)
{
    size_t length = 0;
    while (is_word(span_at(text, length)) || span_starts_among(span_from(text, length), ".<>"))
        length++;
    const struct span name = span_head(text, length);
    struct span rest = span_from(text, length);
    if (!length || (rest.length && !span_skip(&rest, " ")))
        return false;
    const bool is_doctest = span_contains(name, ".");
    const struct event result = result_of(rest);
    if (!span_starts(name, is_doctest ? "sympy." : "test_") &&
        (result.confidence < CONFIDENCE_ALONE || result.status == TG_SKIPPED))
        return false;
    buffer_set(sink->scratch, is_doctest ? NO_SPAN : buffer_span(&parser->file));
    buffer_add_text(sink->scratch, is_doctest ? "" : "::");
    buffer_add(sink->scratch, name);
    EMIT(sink, EVENT_TEST_START, CONFIDENCE_ALONE, .rule = is_doctest ? RULE("sympy.doctest") : RULE("sympy.test"),
         .test.name = buffer_span(sink->scratch));
    parser->phase = SYMPY_VERBOSE;
    parser->has_result = false;
    parser->reason.length = 0;
    if (rest.length)
        read_result(parser, sink, rest);
    return true;
}

/* Dots are counted only to say how far a run came before it died. */
static void read_dots(struct event_sink *sink, struct span text)
{
    const size_t length = span_count_leading(text, letters);
    const bool is_mixed = length < text.length;
    struct counts counts = {0};
    for (size_t i = 0; i < length && (!is_mixed || text.start[i] == '.'); i++)
        counts.statuses[status_of(text.start[i])]++;
    EMIT(sink, EVENT_DOTS, is_mixed ? CONFIDENCE_FIRST_WORD : CONFIDENCE_ALONE, .traits = is_mixed ? TRAIT_MIXED : 0,
         .rule = is_mixed ? NULL : RULE("sympy.dots"), .counts = &counts);
    if (is_mixed)
        EMIT(sink, EVENT_OUTPUT, .text = text);
}

/* Takes the file's name off *text. */
static bool read_file(struct sympy *parser, struct event_sink *sink, struct span *text)
{
    const struct pattern *match =
        span_contains(*text, ".py[") ? patterns_match(sink->patterns, file_pattern, *text) : NULL;
    if (!match)
        return false;
    const bool is_unloaded = pattern_group(match, "unloaded").length;
    buffer_set(&parser->file, pattern_group(match, "file"));
    *text = is_unloaded ? NO_SPAN : span_from(*text, pattern_end(match));
    parser->file_count++;
    parser->phase = is_unloaded ? SYMPY_BETWEEN_FILES : text->length ? SYMPY_DOTS : SYMPY_FILE_NAMED;
    if (is_unloaded) {
        EMIT(sink, EVENT_TEST_START, CONFIDENCE_ALONE, .traits = TRAIT_COLLECTION, .rule = RULE("sympy.failed-import"),
             .test.name = buffer_span(&parser->file));
        EMIT(sink, EVENT_RESULT, CONFIDENCE_ALONE, TG_ERRORED, .text = span_of("Failed to import"));
    } else {
        EMIT(sink, EVENT_DECORATION, CONFIDENCE_CERTAIN, .rule = RULE("sympy.file"));
    }
    return true;
}

/* A test may print "[OK]" too. The runner's follows a result, on the next line if there is no room. */
static bool chop_file_end(const struct sympy *parser, struct span *text)
{
    struct span rest = *text;
    if ((!span_chop(&rest, "[OK]") && !span_chop(&rest, "[FAIL]")) || (rest.length && span_last(rest) != ' '))
        return false;
    rest = span_trim_end(rest);
    const bool is_verbose = parser->phase == SYMPY_VERBOSE;
    const bool follows_result = rest.length
                                    ? result_of(rest).confidence || (!is_verbose && strchr(letters, span_last(rest)))
                                    : !is_verbose || parser->has_result;
    *text = follows_result ? rest : *text;
    return follows_result;
}

bool sympy_progress_read(struct sympy *parser, struct event_sink *sink, struct span text)
{
    text = span_trim_end(text);
    const bool may_name_file = parser->phase != SYMPY_VERBOSE || parser->has_result;
    const bool names_file = may_name_file && read_file(parser, sink, &text);
    const bool is_interrupted = span_chop(&text, "interrupted by user");
    if (parser->phase == SYMPY_BETWEEN_FILES && !is_interrupted)
        return names_file;
    text = span_trim_end(text);
    const bool ends_file = chop_file_end(parser, &text);

    const bool may_name_test =
        parser->phase == SYMPY_FILE_NAMED || (parser->phase == SYMPY_VERBOSE && parser->has_result);
    if (text.length && !(may_name_test && read_test(parser, sink, text))) {
        if (parser->phase == SYMPY_VERBOSE)
            read_result(parser, sink, text);
        else
            read_dots(sink, text);
    } else if (!text.length && !names_file && !ends_file) {
        EMIT(sink, EVENT_OUTPUT, .text = text);
    }
    if (is_interrupted)
        EMIT(sink, EVENT_INTERRUPT, CONFIDENCE_ALONE, .rule = RULE("sympy.interrupt"),
             .text = span_of("interrupted by user"));
    if (ends_file || is_interrupted)
        parser->phase = SYMPY_BETWEEN_FILES;
    return true;
}
