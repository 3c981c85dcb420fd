#include "runners/traceback.h"

static const char frame_pattern[] =
    "^File \"(?<file>[^\"]++)\", line (?<line>\\d++)(?:(?<comma>,)? in (?<function>.*+))?";

bool frame_parse(struct patterns *patterns, struct span line, struct frame *frame)
{
    line = span_trim_start(line);
    const struct pattern *match = span_starts(line, "File \"") ? patterns_match(patterns, frame_pattern, line) : NULL;
    if (!match)
        return false;
    *frame = (struct frame){.file = pattern_group(match, "file"),
                            .function = span_trim(pattern_group(match, "function")),
                            .innermost_first = !pattern_group(match, "comma").length};
    struct span number = pattern_group(match, "line");
    return span_take_count(&number, &frame->line) && frame->line <= INT32_MAX;
}

struct span path_base(struct span path)
{
    path = span_from(path, span_find_last_byte(path, '/') + 1);
    return span_from(path, span_find_last_byte(path, '\\') + 1);
}

static bool is_library(struct span file)
{
    return span_contains(file, "-packages") || span_contains(file, "/lib/python") || span_contains(file, "\\Lib\\") ||
           span_contains(file, "\\lib\\") || span_starts(file, "<");
}

void location_consider(struct location *location, const struct frame *frame, struct span test_name)
{
    if (!location->own_file.length && frame->function.length && span_equal(frame->function, test_name))
        location->own_file = frame->file;
    const bool is_own = location->own_file.length && span_ends_span(frame->file, location->own_file);
    const unsigned rank = is_own ? LOCATION_OWN_FILE : is_library(frame->file) ? LOCATION_LIBRARY : LOCATION_PROJECT;
    if (rank >= location->rank) {
        location->rank = rank;
        location->frame = *frame;
    }
}

void location_apply(const struct location *location, struct failure *failure)
{
    if (location->rank == LOCATION_NONE)
        return;
    failure->file = location->rank == LOCATION_OWN_FILE ? location->own_file : location->frame.file;
    failure->file_line = location->frame.line;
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

struct chain {
    struct location location;
    struct span type;
    struct span message;
    enum { BEFORE_TRACEBACK, IN_FRAMES, IN_MESSAGE } place;
    bool in_group;
    bool after_frame;
};

static void read_frames(struct chain *found, struct patterns *patterns, struct span line, struct span test_name)
{
    struct frame frame;
    const bool may_be_source = found->after_frame;
    found->after_frame = frame_parse(patterns, line, &frame);
    if (found->after_frame)
        location_consider(&found->location, &frame, test_name);
    else if (exception_parse(line, &found->type, &found->message) &&
             (!may_be_source || is_named_like_a_class(found->type)))
        found->place = IN_MESSAGE;
}

bool traceback_read(struct patterns *patterns, struct span text, struct span name, struct failure *failure)
{
    size_t plain = 0;
    while (plain < name.length && !span_starts_among(span_from(name, plain), "[ ("))
        plain++;
    name.length = plain;
    struct chain found = {.place = BEFORE_TRACEBACK};
    bool seen = false;
    struct span line;
    while (span_split(&text, '\n', &line)) {
        if (found.place == BEFORE_TRACEBACK && span_ends(span_trim_end(line), "Traceback (most recent call last):")) {
            found = (struct chain){.place = IN_FRAMES, .in_group = span_contains(line, "Exception Group")};
            seen = true;
        } else if (found.place == IN_FRAMES) {
            read_frames(&found, patterns, found.in_group ? without_group_margin(line) : line, name);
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
    failure->exception = found.type;
    failure->message = found.message;
    failure->is_in_test = found.location.own_file.length;
    location_apply(&found.location, failure);
    return true;
}

/* An exception raised within the runner itself, such as a failed import's, has no frames above it. Any traceback that
 * follows is part of its message. */
struct failure traceback_explain(struct patterns *patterns, struct span text, struct span file, struct span name)
{
    (void)file;
    struct failure failure = {0};
    const bool has_traceback = traceback_read(patterns, text, name, &failure);
    text = span_from(text, span_count_leading(text, "\n"));
    const struct span first_line = span_head(text, span_find_byte(text, '\n'));
    if (!exception_parse(first_line, &failure.exception, &failure.message) && !has_traceback)
        failure.message = first_line;
    return failure;
}
