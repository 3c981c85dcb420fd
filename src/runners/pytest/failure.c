#include "runners/pytest/failure.h"

#include "runners/pytest/plugins/plugins.h"

/* "a.py:14: KeyError" ends a frame in the long style; "a.py:14: in test_a" starts one in the short. */
static const char location_pattern[] =
    "^(?<file>(?:[A-Za-z]:)?[^ :>][^:]*+):(?<line>\\d{1,9}):(?: in (?<function>.++)| (?<text>.*+))?$";
static const char missing_fixture_pattern[] = "^file (?<file>.+), line (?<line>\\d{1,9})$";

static bool read_location(struct patterns *patterns, struct span line, struct frame *frame, struct span *text)
{
    if (!span_contains(line, ":") && !span_starts(line, "file "))
        return false;
    const char *const pattern = span_starts(line, "file ") ? missing_fixture_pattern : location_pattern;
    const struct pattern *match = span_starts(line, "E ") ? NULL : patterns_match(patterns, pattern, line);
    if (!match)
        return false;
    *frame = (struct frame){.file = pattern_group(match, "file"), .function = pattern_group(match, "function")};
    struct span number = pattern_group(match, "line");
    *text = span_trim(pattern_group(match, "text"));
    return span_take_count(&number, &frame->line) && span_contains(frame->file, ".");
}

struct section_text {
    struct location location;
    struct span type;
    struct span message;
    struct span last_location_text;
    bool has_error_lines;
    bool in_error_lines;
};

bool failure_split_exception(struct span text, struct span *type, struct span *message)
{
    if (!span_starts(text, "assert "))
        return exception_parse(text, type, message);
    *type = span_of("AssertionError");
    *message = text;
    return true;
}

/* Lines marked "E" hold the exception; a chain has a group of them for each. A SyntaxError's starts with its place. */
static void read_error_line(struct section_text *found, struct span line)
{
    const struct span text = span_trim(span_from(line, 1));
    const bool is_first = !found->in_error_lines;
    found->in_error_lines = found->has_error_lines = true;
    if (is_first) {
        found->type = NO_SPAN;
        if (!failure_split_exception(text, &found->type, &found->message))
            found->message = text;
    } else if (!found->type.length && span_starts(found->message, "File \"")) {
        struct span type;
        struct span message;
        if (exception_parse(text, &type, &message) && span_ends(type, "Error")) {
            found->type = type;
            found->message = message;
        }
    } else if (!found->message.length) {
        found->message = text;
    }
}

static struct section_text read_section(struct patterns *patterns, struct span file, struct span text)
{
    struct section_text found = {.location.own_file = file};
    struct span line;
    while (span_split(&text, '\n', &line)) {
        struct frame frame;
        if (span_is(line, "E") || span_starts(line, "E ")) {
            read_error_line(&found, line);
            if (!found.type.length && frame_parse(patterns, span_from(line, 1), &frame) && !frame.function.length)
                location_consider(&found.location, &frame, NO_SPAN);
            continue;
        }
        found.in_error_lines &= !line.length;
        if (read_location(patterns, line, &frame, &found.last_location_text))
            location_consider(&found.location, &frame, NO_SPAN);
    }
    return found;
}

struct failure failure_explain(struct patterns *patterns, struct span text, struct span file, struct span name)
{
    struct failure failure = {0};
    if (nbval_explain(text, &failure))
        return failure;
    struct section_text found = read_section(patterns, file, text);
    /* --tb=native, and exception groups in any style. */
    if (!found.has_error_lines && !span_is(found.last_location_text, "DocTestFailure") &&
        traceback_read(patterns, text, file, name, &failure)) {
        if (span_is(found.last_location_text, "UnexpectedException"))
            location_apply(&found.location, &failure);
        return failure;
    }
    /* The log may end among the lines of source, before the exception. */
    const struct span first_line = span_head(text, span_find_byte(text, '\n'));
    const bool is_cut =
        !found.last_location_text.length &&
        (!first_line.length || span_starts_among(text, " >") || span_contains(first_line, " = ")) &&
        (span_contains(text, "\n> ") || span_contains(text, "    def ") || span_contains(text, "self = "));
    if (!found.has_error_lines && !is_cut &&
        !failure_split_exception(found.last_location_text, &found.type, &found.message))
        found.message = found.last_location_text.length ? found.last_location_text
                                                        : span_trim(span_from(text, span_count_leading(text, "\n")));
    struct span ignored;
    if (!found.type.length)
        exception_parse(found.last_location_text, &found.type, &ignored);
    failure.exception = found.type;
    failure.message = found.message;
    location_apply(&found.location, &failure);
    return failure;
}

struct span failure_test_file(struct patterns *patterns, struct span text)
{
    struct span line;
    while (span_split(&text, '\n', &line)) {
        struct frame frame;
        struct span said = NO_SPAN;
        if (!read_location(patterns, line, &frame, &said) && !frame_parse(patterns, line, &frame))
            continue;
        const struct span base = path_base(frame.file);
        if (span_starts(base, "test") || span_ends(base, "_test.py") || span_is(said, "DocTestFailure"))
            return frame.file;
    }
    return NO_SPAN;
}
