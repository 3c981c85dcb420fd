#include "assemble/death.h"

#include "shapes/shapes.h"

#define DIED_IN_TEST "the run died while this test was running"

enum { LONGEST_CAUSE = 200 };

/* A dying process writes wherever the last output left off. */
static enum sign sign_at(const struct range *range, size_t index)
{
    const struct shape *shape = range_line(range, index)->shape;
    return shape && !range_quotes(range, index) ? shape->sign : SIGN_NONE;
}

struct span crash_words(struct assembly *assembly, const struct range *range, size_t index)
{
    const struct pattern *match =
        shape_match(&assembly->patterns, range_line(range, index)->shape, range_text(range, index));
    return match ? span_head_utf8(pattern_group(match, "why"), LONGEST_CAUSE) : NO_SPAN;
}

static bool goes_on_dump(struct span text)
{
    static const char *const starts[] = {
        " ",     "File \"", "Thread 0x", "Current thread",       "Stack (most",         "~",
        "+++++", "^",       "<",         "Python runtime state", "Extension modules: ", "|",
        "+-",    NULL};
    for (const char *const *start = starts; *start; start++)
        if (span_starts(text, *start))
            return true;
    return !text.length;
}

/* A build tool indents the whole of a traceback that it relays. */
static struct span dump_line(const struct range *range, size_t first, size_t index)
{
    const struct span text = range_text(range, index);
    return span_from(text, span_count_leading(span_head(text, span_count_leading(range_text(range, first), " ")), " "));
}

size_t dump_end(const struct range *range, size_t index, size_t limit)
{
    enum { LONGEST_MESSAGE = 20 };
    const bool is_traceback = sign_at(range, index) == SIGN_TRACEBACK;
    size_t end = index + 1;
    for (;;) {
        /* Where indentation was lost, only its place tells a line of source. */
        while (end < limit && (goes_on_dump(dump_line(range, index, end)) ||
                               (is_traceback && span_starts(dump_line(range, index, end - 1), "File \""))))
            end++;
        end += is_traceback && end < limit;
        size_t joint = end;
        while (joint < limit && joint - end < LONGEST_MESSAGE && sign_at(range, joint) == SIGN_NONE &&
               !traceback_joins_chain(dump_line(range, index, joint)))
            joint++;
        if (!is_traceback || joint == limit || !traceback_joins_chain(dump_line(range, index, joint)))
            return end;
        const size_t next = range_skip_blank(range, joint + 1, limit);
        if (next == limit)
            return end;
        end = next + 1;
    }
}

void dump_add_text(const struct range *range, size_t index, size_t end, struct clip *text)
{
    for (size_t i = index; i < end; i++)
        clip_add_line(text, dump_line(range, index, i));
}

struct span dump_exception(struct assembly *assembly, struct span text)
{
    struct failure failure;
    if (!traceback_read(&assembly->patterns, text, NO_SPAN, NO_SPAN, &failure) || !failure.exception.length)
        return NO_SPAN;
    return span_of(assembly_sentence(assembly, "%.*s%s%.*s", REASON_ARGUMENTS(failure.exception),
                                     failure.message.length ? ": " : "", REASON_ARGUMENTS(failure.message)));
}

struct dump {
    size_t start;
    struct span cause; /* empty if there is none */
};

/* A traceback is a cause only if it runs through the runner's own way in, or ends in an interrupt. */
static struct dump find_dump(struct builder *builder, const struct death *death)
{
    const struct range *range = builder->range;
    size_t traceback = NOT_FOUND;
    for (size_t i = death->from; i < death->to; i++) {
        const enum sign sign = sign_at(range, i);
        traceback = sign == SIGN_TRACEBACK ? i : traceback;
        if (sign == SIGN_CRASH) {
            const struct span cause = crash_words(builder->assembly, range, i);
            return (struct dump){span_is(cause, "KeyboardInterrupt") && traceback != NOT_FOUND ? traceback : i, cause};
        }
        if (sign == SIGN_MAIN_FRAME && traceback != NOT_FOUND) {
            const struct span text = builder_text(builder, traceback, dump_end(range, traceback, death->to));
            return (struct dump){traceback, dump_exception(builder->assembly, text)};
        }
    }
    return (struct dump){death->to, NO_SPAN};
}

bool death_is_shown(struct builder *builder, const struct death *death)
{
    return find_dump(builder, death).cause.length;
}

/* One thread's frames. The test is the outermost function called test* that lies within the runner's call. */
struct stack {
    struct frame test;
    struct frame candidate;
    bool has_runner;
    bool is_current;
};

static void add_frame(struct stack *stack, const struct frame *frame, bool is_runners)
{
    if (is_runners) {
        stack->has_runner = true;
        stack->test = stack->candidate.function.length ? stack->candidate : stack->test;
    } else if (span_starts(frame->function, "test") || span_is(frame->function, "runTest")) {
        if (frame->innermost_first)
            stack->candidate = *frame;
        else if (stack->has_runner && !stack->test.function.length)
            stack->test = *frame;
    }
}

static void keep_better(struct stack *best, const struct stack *stack)
{
    if (stack->has_runner && !(best->has_runner && best->is_current) &&
        (stack->is_current || !best->test.function.length))
        *best = *stack;
}

bool death_find_test(struct builder *builder, const struct death *death, struct frame *test)
{
    struct stack best = {0};
    struct stack stack = {0};
    for (size_t i = find_dump(builder, death).start; i < death->to; i++) {
        const struct span line = range_text(builder->range, i);
        struct frame frame;
        if (frame_parse(&builder->assembly->patterns, line, &frame)) {
            add_frame(&stack, &frame, range_sign(builder->range, i) == SIGN_TEST_FRAME);
        } else if (span_contains(line, "(most recent call ") || span_contains(line, "~ Stack of ")) {
            keep_better(&best, &stack);
            stack = (struct stack){.is_current = span_starts(line, "Current thread")};
        }
    }
    keep_better(&best, &stack);
    *test = best.test;
    return best.has_runner;
}

/* The words of whoever killed it, and the runner's own or else the process's last. */
static struct span cause_of(struct builder *builder, const struct death *death)
{
    const struct stream_end *ending = &builder->range->ending;
    const struct span last = death->interrupt.length ? death->interrupt : find_dump(builder, death).cause;
    struct span killed = ending->kind >= END_FAILED ? ending->reason : NO_SPAN;
    span_chop(&killed, ".");
    if (!killed.length || (death->has_reached_end && !last.length))
        return last;
    if (!last.length || span_equal(last, killed))
        return killed;
    return span_of(
        assembly_sentence(builder->assembly, "%.*s; %.*s", REASON_ARGUMENTS(killed), REASON_ARGUMENTS(last)));
}

void death_blame(struct builder *builder, struct death *death, size_t index, bool has_failed)
{
    struct assembly *assembly = builder->assembly;
    struct tg_test *test = builder->tests[index];
    /* Workers share one console, so the first test stands for all that were running. */
    const struct death own = {death->test ? death->to : death->from, death->to, .interrupt = death->interrupt};
    const struct dump dump = find_dump(builder, &own);
    if (builder->range->ending.lacks_lines && !has_failed && !dump.cause.length) {
        builder->tests[index] = NULL;
        return;
    }
    const struct span cause = death->test ? NO_SPAN : cause_of(builder, death);
    test->status = has_failed ? TG_FAILED : TG_ERRORED;
    struct test_extra *extra = test_edit(assembly->arena, test);
    extra->message =
        death->test ? death->test->extra->message
                    : assembly_sentence(assembly, DIED_IN_TEST "%s%.*s",
                                        cause.length ? ": " : " (it crashed, hung or was killed, or the log is cut)",
                                        REASON_ARGUMENTS(cause));
    extra->exception = span_is(dump.cause, "KeyboardInterrupt") || span_is(death->interrupt, "KeyboardInterrupt")
                           ? "KeyboardInterrupt"
                           : NULL;
    extra->output = assembly_keep(assembly, builder_text(builder, own.from, dump.start));
    extra->details =
        assembly_keep(assembly, dump.cause.length ? builder_text(builder, dump.start, own.to) : death->interrupt);
    struct frame frame;
    if (death_find_test(builder, &own, &frame) && frame.function.length) {
        test->file = test->file ? test->file : arena_text(assembly->arena, frame.file);
        extra->file_line = frame.line;
    }
    death->test = death->test ? death->test : test;
}

static void add_dots(struct buffer *note, const struct death *death)
{
    static const enum tg_status order[] = {TG_FAILED, TG_ERRORED, TG_PASSED, TG_SKIPPED, TG_XFAILED, TG_XPASSED};
    const char *lead =
        death->dots_are_mixed ? "; before that its dots showed at least " : "; before that its dots showed ";
    for (size_t i = 0; i < STATUS_COUNT; i++) {
        const size_t count = death->dots[order[i]];
        if (count) {
            buffer_format(note, "%s%zu %s%s", lead, count, status_name(order[i]),
                          order[i] == TG_ERRORED && count > 1 ? "s" : "");
            lead = ", ";
        }
    }
}

void death_conclude(struct builder *builder, const struct death *death)
{
    struct tg_run *run = builder->run;
    const struct range *range = builder->range;
    const struct span cause = cause_of(builder, death);
    if (range->ending.kind == END_UNCOLLECTED && !cause.length) {
        run->doubt = run->note = assembly_sentence(builder->assembly, "the log ends before the run does (%.*s)",
                                                   REASON_ARGUMENTS(range->ending.reason));
        return;
    }
    if (!death->test && !cause.length && !death->is_certain) {
        run->note = range_has_closing(range) ? "one of the closing lines is missing" : NO_CLOSING_COUNTS;
        run->doubt = death->has_reached_end ? NULL : run->note;
        return;
    }
    struct buffer note = {0};
    buffer_set(&note, span_of(death->test ? "the run died during " : "the run did not finish"));
    if (death->test)
        buffer_format(&note, "%.*s", REASON_ARGUMENTS(span_of(death->test->id)));
    if (cause.length)
        buffer_format(&note, " (%.*s)", REASON_ARGUMENTS(cause));
    add_dots(&note, death);
    run->state = TG_INCOMPLETE;
    run->note = arena_text(builder->assembly->arena, buffer_span(&note));
    buffer_free(&note);
}

void death_add_ending(struct assembly *assembly, struct tg_run *run, const char *reason)
{
    if ((run->state != TG_INCOMPLETE && !run->failure) || !run->note || strstr(run->note, reason))
        return;
    run->note = assembly_sentence(assembly, "%s; %s", run->note, reason);
    if (run->failure && !run->failure->extra->exception)
        test_edit(assembly->arena, run->failure)->message = run->note;
    for (size_t i = 0; i < run->test_count; i++) {
        const char *const message = run->tests[i]->extra->message;
        if (span_starts(span_of(message), DIED_IN_TEST))
            test_edit(assembly->arena, run->tests[i])->message = assembly_sentence(assembly, "%s; %s", message, reason);
    }
}
