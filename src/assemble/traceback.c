#include "assemble/traceback.h"

void test_explain(struct assembly *assembly, struct tg_test *test, explain_fn *explain, struct span text)
{
    const struct failure failure = explain(&assembly->patterns, text, span_of(test->file), span_of(test->name));
    struct test_extra *extra = test_edit(assembly->arena, test);
    if (failure.exception.length || !extra->exception) {
        extra->exception = assembly_keep_line(assembly, failure.exception);
        extra->message = assembly_keep_line(assembly, failure.message);
    }
    if (failure.file.length) {
        test->file = span_is(failure.file, test->file) ? test->file : arena_text(assembly->arena, failure.file);
        extra->file_line = failure.file_line;
    }
}

/* An exception group draws one: "  | ValueError: a". */
static struct span without_margin(struct span line)
{
    struct span rest = span_trim_start(line);
    return span_skip(&rest, "| ") ? rest : line;
}

bool frame_parse(struct patterns *patterns, struct span line, struct frame *frame)
{
    static const char frame_pattern[] =
        "^File \"(?<file>[^\"]++)\", line (?<line>\\d++)(?:(?<comma>,)? in (?<function>.*+))?";
    line = span_trim_start(without_margin(line));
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

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

bool path_ends(struct span path, struct span tail)
{
    if (!tail.length || tail.length > path.length)
        return false;
    const size_t start = path.length - tail.length;
    for (size_t i = 0; i < tail.length; i++)
        if (path.start[start + i] != tail.start[i] && !(is_slash(path.start[start + i]) && is_slash(tail.start[i])))
            return false;
    return !start || is_slash(path.start[start - 1]);
}

static bool is_library(struct span file)
{
    return span_contains(file, "-packages") || span_contains(file, "/lib/python") || span_contains(file, "\\Lib\\") ||
           span_contains(file, "\\lib\\") || span_starts(file, "<");
}

/* A frame's path is from the working directory, and an id's from the root, so either may be the longer. */
static bool is_own(const struct location *location, struct span file)
{
    return path_ends(file, location->own_file) || path_ends(location->own_file, file);
}

void location_consider(struct location *location, const struct frame *frame, struct span test_name)
{
    if (!location->own_file.length && frame->function.length && span_equal(frame->function, test_name))
        location->own_file = frame->file;
    const unsigned rank = is_own(location, frame->file) ? LOCATION_OWN_FILE
                          : is_library(frame->file)     ? LOCATION_LIBRARY
                                                        : LOCATION_PROJECT;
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

bool traceback_joins_chain(struct span line)
{
    return span_starts(line, "During handling of the above exception") ||
           span_starts(line, "The above exception was the direct cause");
}

/* Where indentation was lost, a line of source such as "raise" must not pass for an exception. */
static bool is_named_like_a_class(struct span type)
{
    return (type.start[0] >= 'A' && type.start[0] <= 'Z') || span_contains(type, ".") || span_ends(type, "rror");
}

struct chain {
    struct location location;
    struct span type;
    struct span message;
    enum { BEFORE_TRACEBACK, IN_FRAMES, IN_MESSAGE, BEFORE_MEMBER } place;
    bool in_group;
    bool in_member; /* the only one of its group, which then stands for the group */
    bool after_frame;
    bool is_in_test;
};

static void read_frames(struct chain *chain, struct patterns *patterns, struct span line, struct span test_name)
{
    struct frame frame;
    const bool may_be_source = chain->after_frame;
    chain->after_frame = frame_parse(patterns, line, &frame);
    if (chain->after_frame) {
        location_consider(&chain->location, &frame, test_name);
        chain->is_in_test |= frame.function.length && span_equal(frame.function, test_name);
    } else if (exception_parse(line, &chain->type, &chain->message) &&
               (!may_be_source || is_named_like_a_class(chain->type))) {
        chain->place = chain->in_group && span_ends(chain->message, "(1 sub-exception)") ? BEFORE_MEMBER : IN_MESSAGE;
    }
}

/* Of an earlier exception, only a place in the test's own file is of any use. */
static void start_traceback(struct chain *chain, struct span line)
{
    *chain = (struct chain){chain->location, .place = IN_FRAMES, .in_member = chain->in_member,
                            .in_group = chain->in_member || span_contains(line, "Exception Group"),
                            .is_in_test = chain->in_member && chain->is_in_test};
    if (chain->location.rank != LOCATION_OWN_FILE)
        chain->location.rank = LOCATION_NONE;
}

bool traceback_read(struct patterns *patterns, struct span text, struct span file, struct span name,
                    struct failure *failure)
{
    size_t plain = 0;
    while (plain < name.length && !span_starts_among(span_from(name, plain), "[ ("))
        plain++;
    name.length = plain;

    struct chain chain = {.location.own_file = file, .place = BEFORE_TRACEBACK};
    bool is_seen = false;
    for (struct span whole; span_split(&text, '\n', &whole);) {
        const struct span line = chain.in_group ? without_margin(whole) : whole;
        const bool may_start = chain.place == BEFORE_TRACEBACK || (chain.place == IN_FRAMES && chain.in_member);
        if (may_start && span_ends(span_trim_end(line), "Traceback (most recent call last):")) {
            start_traceback(&chain, line);
            is_seen = true;
        } else if (chain.place == IN_FRAMES) {
            read_frames(&chain, patterns, line, name);
        } else if (chain.place == BEFORE_MEMBER && span_starts(span_trim_start(line), "+-+-")) {
            chain.place = IN_FRAMES;
            chain.in_member = true;
        } else if (traceback_joins_chain(chain.in_member ? line : whole)) {
            /* Only this introduces a further traceback; any other is quoted in a message. */
            chain.in_member &= line.start != whole.start;
            chain.place = BEFORE_TRACEBACK;
        } else if (chain.place == IN_MESSAGE && !chain.message.length && !span_starts(line, "-----") &&
                   !span_starts(span_trim_start(line), "+--")) {
            chain.message = span_trim(line);
        }
    }
    if (!is_seen)
        return false;
    *failure = (struct failure){chain.type, chain.message, .is_in_test = chain.is_in_test};
    location_apply(&chain.location, failure);
    return true;
}

/* An exception raised within the runner itself, such as a failed import's, has no frames above it. Any traceback that
 * follows is part of its message. */
struct failure traceback_explain(struct patterns *patterns, struct span text, struct span file, struct span name)
{
    struct failure failure = {0};
    const bool has_traceback = traceback_read(patterns, text, file, name, &failure);
    text = span_from(text, span_count_leading(text, "\n"));
    const struct span first_line = span_head(text, span_find_byte(text, '\n'));
    if (!exception_parse(first_line, &failure.exception, &failure.message) && !has_traceback)
        failure.message = first_line;
    return failure;
}
