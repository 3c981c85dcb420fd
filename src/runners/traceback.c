#include "runners/traceback.h"

static const char frame_pattern[] =
    "^File \"(?<file>[^\"]++)\", line (?<line>\\d++)(?:(?<comma>,)? in (?<function>.*+))?";

bool frame_parse(struct gleaning *gleaning, struct span line, struct frame *frame)
{
    line = span_trim_start(line);
    const struct pattern *match = span_starts(line, "File \"") ? gleaning_match(gleaning, frame_pattern, line) : NULL;
    if (!match)
        return false;
    *frame = (struct frame){.file = pattern_group(match, "file"),
                            .function = span_trim(pattern_group(match, "function")),
                            .innermost_first = !pattern_group(match, "comma").length};
    struct span number = pattern_group(match, "line");
    return span_take_count(&number, &frame->line) && frame->line <= INT32_MAX;
}

static bool is_library(struct span file)
{
    return span_contains(file, "-packages") || span_contains(file, "/lib/python") || span_contains(file, "\\Lib\\") ||
           span_contains(file, "\\lib\\") || span_starts(file, "<");
}

void culprit_consider(struct culprit *culprit, const struct frame *frame, struct span test_name)
{
    if (!culprit->own_file.length && frame->function.length && span_equal(frame->function, test_name))
        culprit->own_file = frame->file;
    const bool is_own = culprit->own_file.length && span_ends_span(frame->file, culprit->own_file);
    const unsigned rank = is_own ? CULPRIT_OWN_FILE : is_library(frame->file) ? CULPRIT_LIBRARY : CULPRIT_PROJECT;
    if (rank >= culprit->rank) {
        culprit->rank = rank;
        culprit->frame = *frame;
    }
}

void culprit_apply(const struct culprit *culprit, struct gleaning *gleaning, struct tg_test *test)
{
    if (culprit->rank == CULPRIT_NONE)
        return;
    test->file =
        arena_text(gleaning->arena, culprit->rank == CULPRIT_OWN_FILE ? culprit->own_file : culprit->frame.file);
    test_edit(NULL, test)->file_line = culprit->frame.line;
}

bool exception_parse(struct span line, struct span *type, struct span *message)
{
    size_t length = 0;
    while (is_word(span_at(line, length)) || (length && span_starts_among(span_from(line, length), ".<>")))
        length++;
    struct span rest = span_trim_end(span_from(line, length));
    if (!length || is_digit(line.start[0]) || (rest.length && !span_is(rest, ":") && !span_starts(rest, ": ")))
        return false;
    *type = span_head(line, length);
    *message = span_trim(span_from(rest, 1));
    return true;
}

/* Where indentation was lost, a line of source such as "raise" must not pass for an exception. */
static bool is_named_like_a_class(struct span type)
{
    return (type.start[0] >= 'A' && type.start[0] <= 'Z') || span_contains(type, ".") || span_ends(type, "rror");
}

struct span without_group_margin(struct span line)
{
    if (!span_skip(&line, "  | "))
        span_skip(&line, "| ");
    return line;
}

struct explanation {
    struct culprit culprit;
    struct span type;
    struct span message;
    enum { BEFORE_TRACEBACK, IN_FRAMES, IN_MESSAGE } place;
    bool in_group;
    bool after_frame;
};

static void read_frames(struct explanation *found, struct gleaning *gleaning, struct span line, struct span test_name)
{
    struct frame frame;
    const bool may_be_source = found->after_frame;
    found->after_frame = frame_parse(gleaning, line, &frame);
    if (found->after_frame)
        culprit_consider(&found->culprit, &frame, test_name);
    else if (exception_parse(line, &found->type, &found->message) &&
             (!may_be_source || is_named_like_a_class(found->type)))
        found->place = IN_MESSAGE;
}

bool traceback_explain(struct gleaning *gleaning, struct tg_test *test, struct span text)
{
    const struct span name = span_head(span_of(test->name), strcspn(test->name, "[ ("));
    struct explanation found = {.place = BEFORE_TRACEBACK};
    bool seen = false;
    struct span line;
    while (span_split(&text, '\n', &line)) {
        if (found.place == BEFORE_TRACEBACK && span_ends(span_trim_end(line), "Traceback (most recent call last):")) {
            found = (struct explanation){.place = IN_FRAMES, .in_group = span_contains(line, "Exception Group")};
            seen = true;
        } else if (found.place == IN_FRAMES) {
            read_frames(&found, gleaning, found.in_group ? without_group_margin(line) : line, name);
        } else if (span_starts(line, "During handling of the above exception") ||
                   span_starts(line, "The above exception was the direct cause")) {
            /* Only these introduce a further traceback; any other is quoted in a message. */
            found.place = BEFORE_TRACEBACK;
        } else if (found.place == IN_MESSAGE && !found.message.length && !span_starts(line, "-----")) {
            found.message = span_trim(line);
        }
    }
    if (!seen)
        return false;
    test_edit(NULL, test)->exception = gleaning_keep_line(gleaning, found.type);
    test_edit(NULL, test)->message = gleaning_keep_line(gleaning, found.message);
    culprit_apply(&found.culprit, gleaning, test);
    return true;
}
