#include "runners/pytest/explain.h"

#include "runners/traceback.h"

/* "a.py:14: KeyError" ends a frame in the long style; "a.py:14: in test_a" starts one in the short. */
static const char location_pattern[] =
    "^(?<file>(?:[A-Za-z]:)?[^ :>][^:]*+):(?<line>\\d{1,9}):(?: in (?<function>.++)| (?<text>.*+))?$";
static const char missing_fixture_pattern[] = "^file (?<file>.+), line (?<line>\\d{1,9})$";

static bool read_location(struct gleaning *gleaning, struct span line, struct frame *frame, struct span *text)
{
    if (!span_contains(line, ":") && !span_starts(line, "file "))
        return false;
    const char *const pattern = span_starts(line, "file ") ? missing_fixture_pattern : location_pattern;
    const struct pattern *match = span_starts(line, "E ") ? NULL : gleaning_match(gleaning, pattern, line);
    if (!match)
        return false;
    *frame = (struct frame){.file = pattern_group(match, "file"), .function = pattern_group(match, "function")};
    struct span number = pattern_group(match, "line");
    *text = span_trim(pattern_group(match, "text"));
    return span_take_count(&number, &frame->line) && span_contains(frame->file, ".");
}

struct finding {
    struct culprit culprit;
    struct span type;
    struct span message;
    struct span last_location_text;
    bool has_error_lines;
    bool in_error_lines;
};

/* The first line of an exception's text. An assertion's has no type. */
static bool read_exception(struct finding *found, struct span text)
{
    if (span_starts(text, "assert ")) {
        found->type = span_of("AssertionError");
        found->message = text;
        return true;
    }
    return exception_parse(text, &found->type, &found->message);
}

/* Lines marked "E" hold the exception; a chain has a group of them for each. A SyntaxError's starts with its place. */
static void read_error_line(struct finding *found, struct span line)
{
    const struct span text = span_trim(span_from(line, 1));
    const bool is_first = !found->in_error_lines;
    found->in_error_lines = found->has_error_lines = true;
    if (is_first) {
        found->type = NO_SPAN;
        if (!read_exception(found, text))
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

static struct finding read_section(struct gleaning *gleaning, const struct tg_test *test, struct span text)
{
    struct finding found = {.culprit.own_file = span_of(test->file)};
    struct span line;
    while (span_split(&text, '\n', &line)) {
        struct frame frame;
        if (span_is(line, "E") || span_starts(line, "E ")) {
            read_error_line(&found, line);
            continue;
        }
        found.in_error_lines &= !line.length;
        if (read_location(gleaning, line, &frame, &found.last_location_text))
            culprit_consider(&found.culprit, &frame, NO_SPAN);
    }
    return found;
}

/* --tb=native, and exception groups in any style. Its paths are absolute, where the id's is not. */
static bool explain_native(struct gleaning *gleaning, struct tg_test *test, struct span text)
{
    const char *const own_file = test->file;
    if (!traceback_explain(gleaning, test, text))
        return false;
    if (own_file && span_ends(span_of(test->file), own_file))
        test->file = own_file;
    return true;
}

void section_explain(struct gleaning *gleaning, struct tg_test *test, struct span text)
{
    struct finding found = read_section(gleaning, test, text);
    const bool is_doctest =
        span_is(found.last_location_text, "DocTestFailure") || span_is(found.last_location_text, "UnexpectedException");
    if (!found.has_error_lines && !span_is(found.last_location_text, "DocTestFailure") &&
        explain_native(gleaning, test, text)) {
        if (is_doctest)
            culprit_apply(&found.culprit, gleaning, test);
        return;
    }
    if (!found.has_error_lines && !read_exception(&found, found.last_location_text))
        found.message = found.last_location_text.length ? found.last_location_text
                                                        : span_trim(span_from(text, span_count_leading(text, "\n")));
    struct span ignored;
    if (!found.type.length)
        exception_parse(found.last_location_text, &found.type, &ignored);
    if (found.type.length || !test->extra->exception) {
        test_edit(NULL, test)->exception = gleaning_keep_line(gleaning, found.type);
        test_edit(NULL, test)->message = gleaning_keep_line(gleaning, found.message);
    }
    culprit_apply(&found.culprit, gleaning, test);
}

struct span section_test_file(struct gleaning *gleaning, struct span text)
{
    struct span line;
    while (span_split(&text, '\n', &line)) {
        struct frame frame;
        struct span said = NO_SPAN;
        if (!read_location(gleaning, line, &frame, &said) && !frame_parse(gleaning, without_group_margin(line), &frame))
            continue;
        struct span base = span_from(frame.file, span_find_last_byte(frame.file, '/') + 1);
        base = span_from(base, span_find_last_byte(base, '\\') + 1);
        if (span_starts(base, "test") || span_ends(base, "_test.py") || span_is(said, "DocTestFailure"))
            return frame.file;
    }
    return NO_SPAN;
}
