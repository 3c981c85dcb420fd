/* What follows the tests: the slowest, the unexpected passes, and a section for each exception and each failure. */
#include "assemble/sections.h"
#include "runners/sympy/sympy.h"

/* A traceback has no first line of its own in old versions. Only the words that join a chain lead from a message to
 * further frames. */
struct failure sympy_explain(struct patterns *patterns, struct span text, struct span file, struct span name)
{
    struct failure failure = {0};
    struct location location = {.own_file = file};
    enum { BEFORE_FRAMES, IN_FRAMES, IN_MESSAGE } place = BEFORE_FRAMES;
    for (struct span line; span_split(&text, '\n', &line);) {
        struct frame frame;
        struct failure found = {0};
        if (traceback_joins_chain(line)) {
            place = BEFORE_FRAMES;
        } else if (place != IN_MESSAGE && frame_parse(patterns, line, &frame)) {
            location_consider(&location, &frame, name);
            place = IN_FRAMES;
        } else if (place == IN_FRAMES && span_is(line, "Failed example:")) {
            failure = (struct failure){span_head(line, line.length - 1),
                                       .message = span_trim(span_head(text, span_find_byte(text, '\n')))};
            break;
        } else if (place == IN_FRAMES && exception_parse(line, &found.exception, &found.message) &&
                   /* Where indentation was lost, a line of source such as "raise" must not pass for an exception. */
                   (found.exception.start[0] < 'a' || found.message.length || span_contains(found.exception, "."))) {
            failure = found;
            place = IN_MESSAGE;
        } else if (place == IN_MESSAGE && !failure.message.length) {
            failure.message = span_trim(line);
        }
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

/* A title has a space on either side, and as many underscores as there is room for. */
static struct span title_of(struct span text)
{
    text = span_trim_end(text);
    const size_t left = span_count_leading(text, "_");
    if (span_at(text, left) == ' ' || left == text.length)
        text = span_from(text, left);
    const size_t space = span_find_last_byte(text, ' ');
    const struct span right = span_from(span_from(text, space), 1);
    return span_trim(span_count_leading(right, "_") == right.length ? span_head(text, space) : text);
}

/* "path.py:test_a", with two colons in newer versions; or a file's whole path; or a doctest's dotted name. An exception
 * while a file is loaded is headed by whichever test ran last, so its first frame decides. */
static struct span id_of(struct sympy *sympy, const struct section *section)
{
    const size_t colon = span_find(section->title, 0, ".py:");
    if (colon == NOT_FOUND && section->title.length)
        return span_ends(section->title, ".py") ? from_root(section->title) : section->title;
    struct frame frame = {.function = span_of("none")};
    for (size_t i = section->details; i < section->end && !frame_parse(&sympy->builder->assembly->patterns,
                                                                       range_text(sympy->builder->range, i), &frame);)
        i++;
    if (!frame.function.length || span_is(frame.function, "<module>"))
        return from_root(frame.file);
    struct span function = span_from(span_from(section->title, colon), strlen(".py:"));
    span_skip(&function, ":");
    return function.length ? sympy_id(sympy, span_head(section->title, colon + strlen(".py")), function) : NO_SPAN;
}

static void give_section(struct sympy *sympy, struct section *section)
{
    struct builder *builder = sympy->builder;
    const struct span id = id_of(sympy, section);
    const bool is_file = span_ends(id, ".py");
    /* Only this very type makes a failure; any other is counted as an exception. */
    const struct failure failure =
        sympy_explain(&builder->assembly->patterns, section_details(builder, section), NO_SPAN, NO_SPAN);
    section->status =
        !is_file && (!span_contains(id, "::") || span_is(failure.exception, "AssertionError")) ? TG_FAILED : TG_ERRORED;
    size_t index = builder_find(builder, id);
    if (index == NOT_FOUND && id.length)
        index = sympy_add_test(sympy, id, section->heading);
    if (index == NOT_FOUND)
        return;
    section->test = builder->tests[index];
    sympy->found[section->status] += is_file || !sympy->is_verbose;
    section->test->status =
        status_is_bad(section->test->status) && sympy->is_verbose ? section->test->status : section->status;
    section->status = section->test->status;
}

/* Old versions leave out the file. */
static void read_slow(struct sympy *sympy, size_t index)
{
    struct builder *builder = sympy->builder;
    const struct span name = builder_group(builder, index, "name");
    struct span seconds = builder_group(builder, index, "seconds");
    const size_t test = builder_find(
        builder, span_contains(name, "::") || sympy->file_count != 1 ? name : sympy_id(sympy, sympy->file, name));
    double duration = 0;
    if (test != NOT_FOUND && span_take_decimal(&seconds, &duration))
        test_set_duration(builder->tests[test], duration);
}

static void read_xpassed(struct sympy *sympy, size_t index)
{
    struct span file = builder_group(sympy->builder, index, "file");
    span_chop(&file, ": ");
    const size_t test =
        sympy_add_test(sympy, sympy_id(sympy, file, builder_group(sympy->builder, index, "name")), index);
    if (test != NOT_FOUND)
        sympy->builder->tests[test]->status = TG_XPASSED;
    sympy->found[TG_XPASSED]++;
}

/* A heading stands below a plain rule. A message can hold such a rule too, but hardly one of the same length. */
static bool is_rule_over_heading(const struct range *range, size_t index, size_t length)
{
    if (range_shape(range, index) != &sympy_shapes[SYMPY_RULE] || index + 1 == range->closing)
        return false;
    const struct span title = title_of(range_text(range, index + 1));
    return (!length || span_trim_end(range_text(range, index)).length == length) &&
           (!span_contains(title, " ") || span_ends(title, ".py"));
}

void sympy_read_report(struct sympy *sympy, size_t from)
{
    struct builder *builder = sympy->builder;
    const struct range *range = builder->range;
    struct section *section = NULL;
    size_t rule_length = 0;
    for (size_t i = from; i < range->closing; i++) {
        if (is_rule_over_heading(range, i, rule_length)) {
            rule_length = span_trim_end(range_text(range, i++)).length;
            section = sections_add(builder, i, title_of(range_text(range, i)), TG_ERRORED);
        } else if (section) {
            section_extend(builder, section, i, false);
        } else if (range_shape(range, i) == &sympy_shapes[SYMPY_SLOW]) {
            read_slow(sympy, i);
        } else if (range_shape(range, i) == &sympy_shapes[SYMPY_XPASSED] && !sympy->is_verbose) {
            read_xpassed(sympy, i);
        }
    }
    for (size_t i = 0; i < builder->section_count; i++)
        give_section(sympy, &builder->sections[i]);
}
