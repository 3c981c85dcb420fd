#include "runners/crash.h"

#include "base/memory.h"

enum { LONGEST_CAUSE = 200, LONGEST_DOTS = 128 };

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
        const size_t at = span_find(line, 0, from_the_shell[i]);
        if (at != NOT_FOUND && (is_from_script || span_is(line, from_the_shell[i])))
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

bool crash_find_test(struct gleaning *gleaning, struct span text, const char *const *harness, struct frame *test)
{
    struct stack best = {0};
    struct stack stack = {0};
    struct span line;
    while (span_split(&text, '\n', &line)) {
        struct frame frame;
        if (frame_parse(gleaning, line, &frame)) {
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
static size_t dump_start(struct span text, struct span cause)
{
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

void crash_blame(struct gleaning *gleaning, struct tg_test *test, struct span text, const char *const *harness)
{
    const struct span cause = crash_cause(text);
    const size_t start = cause.length ? dump_start(text, cause) : text.length;
    const struct span dump = span_from(text, start);
    test->status = TG_ERRORED;
    test_edit(NULL, test)->exception = span_is(cause, "KeyboardInterrupt") ? "KeyboardInterrupt" : NULL;
    test_edit(NULL, test)->details = gleaning_keep(gleaning, dump);
    test_edit(NULL, test)->output = gleaning_keep(gleaning, span_head(text, start));

    struct frame frame;
    if (crash_find_test(gleaning, dump, harness, &frame) && frame.function.length) {
        test->file = test->file ? test->file : arena_text(gleaning->arena, frame.file);
        test_edit(NULL, test)->file_line = frame.line;
    }
    buffer_set(&gleaning->scratch, span_of("the run died while this test was running"));
    buffer_add_text(&gleaning->scratch, cause.length ? ": " : " (it crashed, hung or was killed, or the log is cut)");
    buffer_add(&gleaning->scratch, cause);
    test_edit(NULL, test)->message = arena_text(gleaning->arena, buffer_span(&gleaning->scratch));
}

void crash_conclude(struct gleaning *gleaning, struct tg_run *run, const struct tg_test *in_flight, struct span cause)
{
    struct buffer *note = &gleaning->scratch;
    buffer_set(note, span_of(in_flight ? "the run died during " : "the run did not finish"));
    if (in_flight)
        buffer_add(note, span_head_utf8(span_of(in_flight->id), 2 * (size_t)LONGEST_CAUSE));
    if (cause.length)
        buffer_format(note, " (%.*s)", (int)cause.length, cause.start);
    run->state = TG_INCOMPLETE;
    run->note = arena_text(gleaning->arena, buffer_span(note));
}

bool dump_ends_before(const struct dump *dump, const struct line *line)
{
    static const char *const parts[] = {" ",     "File \"", "Thread 0x",         "Current thread",       "Stack (most",
                                        "~~~~~", "+++++",   "KeyboardInterrupt", "Python runtime state", "^",
                                        "<"};
    if (dump->complete)
        return true;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (span_starts(line->text, parts[i]))
            return false;
    return line->text.length && !dump->after_frame;
}

/* This meets every line of a build's output, so one byte rules out most. */
static bool starts_dump(struct span text)
{
    text = span_trim_end(text);
    switch (span_last(text)) {
    case ':':
        return span_ends(text, "Traceback (most recent call last):");
    case '+':
    case '!':
        return cause_in(text).length;
    default:
        return span_contains(text, "Fatal Python error: ") ||
               span_contains(span_head(text, LONGEST_DOTS), "Windows fatal exception: ");
    }
}

void dump_read(struct dump *dump, const struct line *line)
{
    if (!dump->text.kept.length) {
        if (!starts_dump(line->text))
            return;
        dump->line = line->number;
    }
    clip_add_line(&dump->text, line->text);
    /* Where indentation was lost, only its place tells a line of source. */
    dump->after_frame = span_starts(line->text, "File \"") && span_contains(line->text, ", in ");
    dump->complete = span_starts(line->text, "KeyboardInterrupt");
}
