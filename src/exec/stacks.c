#include "exec/stacks.h"

#include "base/memory.h"

/* `own` may be relative, and its slashes may lean the other way. */
static bool is_own_file(struct span path, struct span own)
{
    while (span_starts(own, "../"))
        own = span_from(own, strlen("../"));
    if (!own.length || path.length < own.length)
        return false;
    const size_t offset = path.length - own.length;
    for (size_t i = 0; i < own.length; i++)
        if (path.start[offset + i] != own.start[i] && !(path.start[offset + i] == '\\' && own.start[i] == '/'))
            return false;
    return !offset || path.start[offset - 1] == '/' || path.start[offset - 1] == '\\';
}

/* faulthandler has the deepest frame first and no comma, a traceback the deepest last:
 *   File "test_a.py", line 12 in test_b
 *   File "test_a.py", line 12, in test_b
 * Returns whether the test's function is among them. */
static bool read_frames(struct stack *stack, struct span file, struct span function)
{
    static const char after_path[] = "\", line ";
    bool has_function = false;
    struct span rest = stack->text;
    for (struct span line; span_split(&rest, '\n', &line);) {
        if (span_contains(line, "(most recent call first)") && !has_function)
            stack->line = 0;
        line = span_trim(line);
        const size_t end = span_skip(&line, "File \"") ? span_find(line, 0, after_path) : NOT_FOUND;
        struct span tail = span_from(span_from(line, end), strlen(after_path));
        size_t number = 0;
        if (end == NOT_FOUND || !is_own_file(span_head(line, end), file) || !span_take_count(&tail, &number))
            continue;
        if (span_skip(&tail, ",") || !stack->line)
            stack->line = number;
        has_function |= span_skip(&tail, " in ") && span_equal(tail, function);
    }
    return has_function;
}

struct stack stacks_find_test(struct span stacks, struct span file, struct span name)
{
    const struct span function = span_head(name, span_find_byte(name, '['));
    struct stack best = {0};
    for (struct span text; span_split(&stacks, '\f', &text);) {
        struct stack stack = {text, 0};
        if (read_frames(&stack, file, function))
            return stack;
        /* Workers come after the process that only waits for them. */
        if (text.length && (stack.line || !best.line))
            best = stack;
    }
    return best;
}

struct span stacks_crash_dump(struct span output)
{
    static const char *const headings[] = {"Fatal Python error: ", "Windows fatal exception: "};
    struct span dump = NO_SPAN;
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        for (size_t at = span_find(output, 0, headings[i]); at != NOT_FOUND;
             at = span_find(output, at + 1, headings[i]))
            dump = span_from(output, at);
    return dump;
}
