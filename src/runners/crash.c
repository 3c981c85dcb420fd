#include "runners/crash.h"

#include "base/memory.h"

enum { LONGEST_CAUSE = 200 };

/* `line` from `at` on, if only progress dots stand before that: "a.py ..Killed". */
static struct span after_dots(struct span line, size_t at)
{
    size_t start = at;
    while (start && strchr(".FEsx", line.start[start - 1]))
        start--;
    const bool has_dot = span_find_byte(span_from(span_head(line, at), start), '.') != NOT_FOUND;
    return has_dot && (!start || span_ends(span_head(line, start), ".py ")) ? span_from(line, at) : line;
}

/* Each may follow other text on its line, since the runner was waiting to print a verdict there. */
static struct span cause_in(struct span line)
{
    static const char *const announcements[] = {
        "Fatal Python error: ", "Windows fatal exception: ", "_pytest.outcomes.Exit: "};
    static const char *const from_the_shell[] = {"Segmentation fault", "Killed", "Terminated",          "Aborted",
                                                 "Bus error",          "Hangup", "Illegal instruction", "Alarm clock",
                                                 "KeyboardInterrupt"};
    line = span_trim(line);
    for (size_t i = 0; i < COUNT_OF(announcements); i++)
        if (span_contains(line, announcements[i]))
            return span_from(line, span_find(line, 0, announcements[i]));
    if (span_ends(line, "+") && span_contains(line, "+ Timeout +"))
        return span_head(span_from(line, span_find(line, 0, "+ Timeout +") + 2), strlen("Timeout"));
    if (span_ends(line, ")!") && span_contains(line, "Timeout ("))
        return span_from(line, span_find(line, 0, "Timeout ("));
    /* "run.sh: line 3:  41 Killed    python -m unittest", or the bare word. */
    const bool is_from_script = span_contains(line, ": line ");
    span_chop(&line, " (core dumped)");
    for (size_t i = 0; i < COUNT_OF(from_the_shell); i++) {
        const bool may_match = is_from_script || span_last(line) == span_last(span_of(from_the_shell[i]));
        const size_t at = may_match ? span_find(line, 0, from_the_shell[i]) : NOT_FOUND;
        if (at != NOT_FOUND && (is_from_script || span_is(after_dots(line, at), from_the_shell[i])))
            return span_head(span_from(line, at), strlen(from_the_shell[i]));
    }
    return NO_SPAN;
}

struct span crash_cause(struct span text)
{
    struct span line;
    while (span_split(&text, '\n', &line)) {
        const struct span cause = cause_in(line);
        if (cause.length)
            return span_head_utf8(cause, LONGEST_CAUSE);
    }
    return NO_SPAN;
}

/* Paths are compared with either kind of slash. */
static bool path_has(struct span path, const char *part)
{
    const size_t length = strlen(part);
    for (size_t at = 0; at + length <= path.length; at++) {
        size_t same = 0;
        while (same < length && (path.start[at + same] == '\\' ? '/' : path.start[at + same]) == part[same])
            same++;
        if (same == length)
            return true;
    }
    return false;
}

static bool is_harness(struct span file, const char *const *harness)
{
    for (; *harness; harness++)
        if (path_has(file, *harness))
            return true;
    return false;
}

/* One thread's frames. The test is the outermost function called test* that lies within the harness. */
struct stack {
    struct frame test;
    struct frame candidate;
    bool has_harness;
    bool is_current;
};

static void add_frame(struct stack *stack, const struct frame *frame, const char *const *harness)
{
    if (is_harness(frame->file, harness)) {
        stack->has_harness = true;
        if (stack->candidate.function.length)
            stack->test = stack->candidate;
    } else if (span_starts(frame->function, "test") || span_is(frame->function, "runTest")) {
        if (frame->innermost_first)
            stack->candidate = *frame;
        else if (stack->has_harness && !stack->test.function.length)
            stack->test = *frame;
    }
}

static void keep_better(struct stack *best, const struct stack *stack)
{
    if (stack->has_harness && !(best->has_harness && best->is_current) &&
        (stack->is_current || !best->test.function.length))
        *best = *stack;
}

bool crash_find_test(struct patterns *patterns, struct span text, const char *const *harness, struct frame *test)
{
    struct stack best = {0};
    struct stack stack = {0};
    struct span line;
    while (span_split(&text, '\n', &line)) {
        struct frame frame;
        if (frame_parse(patterns, line, &frame)) {
            add_frame(&stack, &frame, harness);
        } else if (span_contains(line, "(most recent call ") || span_contains(line, "~ Stack of ")) {
            keep_better(&best, &stack);
            stack = (struct stack){.is_current = span_starts(line, "Current thread")};
        }
    }
    keep_better(&best, &stack);
    *test = best.test;
    return best.has_harness;
}

/* A traceback's cause is its last line; any other dump starts with its cause. */
size_t crash_dump_start(struct span text, struct span cause)
{
    if (!cause.length)
        return text.length;
    size_t start = (size_t)(cause.start - text.start);
    if (span_is(cause, "Timeout"))
        while (start && strchr("+ ", text.start[start - 1]))
            start--;
    if (span_is(cause, "KeyboardInterrupt")) {
        const struct span before = span_head(text, start);
        for (size_t at = 0; (at = span_find(before, at, "Traceback (most recent call last):")) != NOT_FOUND; at++)
            start = at;
    }
    return start;
}

struct span crash_exception(struct span cause)
{
    return span_is(cause, "KeyboardInterrupt") ? cause : NO_SPAN;
}
