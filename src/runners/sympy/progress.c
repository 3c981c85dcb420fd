/* "sympy/core/tests/test_a.py[3] .Fs      [FAIL]", or under --verbose the file over one "test_b ok" for each test. */
#include "runners/sympy/sympy.h"

/* In the order of enum tg_status, and then the further letters for a skip: slow, timed out, interrupted. */
static const char letters[] = ".FEsfXwTK";

static enum tg_status status_of(char letter)
{
    const size_t index = span_find_byte(span_of(letters), letter);
    return index > TG_XPASSED ? TG_SKIPPED : (enum tg_status)index;
}

struct result {
    enum { NO_RESULT, AFTER_OUTPUT, ALONE } place;
    enum tg_status status;
    struct span reason;
};

/* The last test of a file has the file's own result at the end of its line. */
static struct span without_file_result(struct span text)
{
    const struct span rest = span_trim_end(text);
    const size_t word = span_find_last_byte(rest, ' ') + 1;
    const bool has_one = span_is(span_from(rest, word), "[OK]") || span_is(span_from(rest, word), "[FAIL]");
    return has_one ? span_trim_end(span_head(rest, word)) : rest;
}

/* A result is the last thing that is written for a test, so it ends a line. */
static struct result result_of(struct span text)
{
    text = without_file_result(text);
    const struct span before = span_head(text, text.length - 1);
    if (span_ends(text, "ok"))
        return (struct result){text.length > 2 ? AFTER_OUTPUT : ALONE, TG_PASSED, NO_SPAN};
    if (text.length && strchr("FEfX", span_last(text)))
        return (struct result){before.length ? AFTER_OUTPUT : ALONE, status_of(span_last(text)), NO_SPAN};
    if (span_is(text, "s") || span_ends(text, " s") || span_ends(text, "Slow w") || span_ends(text, "Timeout T") ||
        span_ends(text, "KeyboardInterrupt K"))
        return (struct result){ALONE, TG_SKIPPED, span_is(span_trim(before), "-") ? NO_SPAN : span_trim(before)};
    return (struct result){span_is(text, "T") ? ALONE : NO_RESULT, TG_ERRORED, NO_SPAN};
}

/* A decorator can give a test any name, which then needs a clean result to be believed. */
static struct span name_at(const struct range *range, size_t index, bool follows_result)
{
    const struct span text = span_trim_end(range_text(range, index));
    const struct span name = span_head(text, span_find_byte(text, ' '));
    if (range_quotes(range, index) || !follows_result || range_line(range, index)->continues)
        return NO_SPAN;
    if (range_shape(range, index) == &sympy_shapes[SYMPY_TEST])
        return name;
    const struct result result = result_of(span_from(text, name.length + 1));
    for (size_t i = 0; i < name.length; i++)
        if (!is_word(name.start[i]) && !strchr(".<>", name.start[i]))
            return NO_SPAN;
    return result.place == ALONE && result.status != TG_SKIPPED ? name : NO_SPAN;
}

static bool starts_report(const struct range *range, size_t index)
{
    return range_sign(range, index) == SIGN_PART || range_sign(range, index) == SIGN_SECTION;
}

static bool is_interrupt(struct sympy *sympy, size_t index)
{
    const bool is_one = span_ends(span_trim_end(range_text(sympy->builder->range, index)), "interrupted by user");
    if (is_one)
        sympy->death.interrupt = span_of("interrupted by user");
    return is_one;
}

/* Returns the line after the test's last. */
static size_t read_test(struct sympy *sympy, size_t start, struct span name)
{
    struct builder *builder = sympy->builder;
    const struct range *range = builder->range;
    const size_t index =
        sympy_add_test(sympy, sympy_id(sympy, span_contains(name, ".") ? NO_SPAN : sympy->file, name), start);
    if (index == NOT_FOUND)
        return start + 1;
    struct tg_test *test = builder->tests[index];
    struct result best = {NO_RESULT, TG_ERRORED, span_of("the log shows no result for this test")};
    size_t end = start;
    for (; end < range->closing; end++) {
        if (end > start &&
            (name_at(range, end, best.place).length ||
             (best.place && (starts_report(range, end) || range_shape(range, end) == &sympy_shapes[SYMPY_FILE]))))
            break;
        struct result result = result_of(
            range_quotes(range, end) ? NO_SPAN : span_from(range_text(range, end), end == start ? name.length + 1 : 0));
        /* Any line of output may end in " s", and a reason that reaches the edge leaves its letter for the next line.
         */
        result.place = best.place == ALONE && result.status == TG_SKIPPED ? NO_RESULT : result.place;
        if (result.status == TG_SKIPPED && !result.reason.length && end > start + 1)
            result.reason = span_trim(range_text(range, end - 1));
        range_mark(range, end,
                   result.place == ALONE ? ROLE_RESULT
                   : end == start        ? ROLE_TEST_START
                   : best.place == ALONE ? ROLE_RUNNER
                                         : ROLE_OUTPUT,
                   test->id);
        if (result.place && result.place >= best.place && best.place != ALONE) {
            best = result;
            builder_time(builder, test, start, end);
        }
        if (is_interrupt(sympy, end))
            break;
    }
    test->status = best.status;
    test_set_message(builder->assembly, test, best.reason);
    builder_keep_output(builder, test, start + 1, end, status_is_bad(best.status));
    sympy->found[best.status] += best.place != NO_RESULT;
    sympy->running = best.place == ALONE ? NOT_FOUND : index;
    sympy->death.from = start + 1;
    sympy->death.to = end;
    sympy->is_verbose = true;
    return end > start ? end : start + 1;
}

static void read_file(struct sympy *sympy, size_t index)
{
    const struct span file = builder_group(sympy->builder, index, "file");
    sympy->file = (struct span){file.start, file.length ? file.length + strlen(".py") : 0};
    sympy->file_count++;
    sympy->death.from = index;
    sympy->death.to = sympy->builder->range->closing;
    const size_t test =
        builder_group(sympy->builder, index, "unloaded").length ? sympy_add_test(sympy, sympy->file, index) : NOT_FOUND;
    if (test != NOT_FOUND) {
        sympy->builder->tests[test]->status = TG_ERRORED;
        test_set_message(sympy->builder->assembly, sympy->builder->tests[test], span_of("Failed to import"));
    }
}

/* Dots are counted only to say how far a run came before it died. */
static void read_dots(struct sympy *sympy, size_t index)
{
    const struct span text = without_file_result(range_text(sympy->builder->range, index));
    const size_t length = span_count_leading(text, letters);
    const bool is_mixed = length < text.length;
    for (size_t i = 0; i < length && (!is_mixed || text.start[i] == '.'); i++)
        sympy->death.dots[status_of(text.start[i])]++;
    sympy->death.dots_are_mixed |= is_mixed;
    range_mark(sympy->builder->range, index, is_mixed ? ROLE_OUTPUT : ROLE_DOTS, NULL);
    is_interrupt(sympy, index);
}

size_t sympy_read_progress(struct sympy *sympy)
{
    const struct range *range = sympy->builder->range;
    size_t i = range->start;
    for (bool follows_file = false; i < range->closing && !starts_report(range, i);) {
        const struct span name = name_at(range, i, follows_file || sympy->is_verbose);
        follows_file = range_shape(range, i) == &sympy_shapes[SYMPY_FILE];
        if (follows_file)
            read_file(sympy, i);
        else if (!name.length && sympy->file_count && !sympy->is_verbose)
            read_dots(sympy, i);
        i = name.length && !follows_file ? read_test(sympy, i, name) : i + 1;
    }
    return i;
}
