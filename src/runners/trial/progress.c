/* The tree, in which a module and a class stand over "    test_a ...    [OK]", and the "m.T.test_a ... [OK]" of
 * --reporter=bwverbose and timing. */
#include "runners/trial/trial.h"

enum { STEP = 2, MOST_RESULTS = 8 };

struct owner_line {
    struct span name; /* empty if the line could name no module or class */
    size_t indent;
};

struct owner {
    struct span module;
    struct span class;
};

static struct owner_line owner_line_at(const struct range *range, size_t index)
{
    const struct span text = lines_have(range->lines, index) ? span_trim_end(range_text(range, index)) : NO_SPAN;
    const struct span name = span_trim_start(text);
    size_t length = 0;
    while (is_word(span_at(name, length)) || (length && span_at(name, length) == '.'))
        length++;
    return (struct owner_line){length == name.length ? name : NO_SPAN, text.length - name.length};
}

/* A module or a class is printed only where it changes. The indentation may have been lost, or a margin taken off it,
 * so the spelling has to help tell one from the other. */
static void read_owner(struct owner *owner, const struct range *range, size_t index, size_t indent)
{
    const struct owner_line last = owner_line_at(range, index - 1);
    const struct owner_line first = last.name.length ? owner_line_at(range, index - 2) : last;
    if (!last.name.length)
        return;
    if (first.name.length && !span_contains(last.name, ".") &&
        (first.indent + STEP == last.indent || span_contains(first.name, ".") || !last.indent)) {
        *owner = (struct owner){first.name, last.name};
    } else if (span_contains(last.name, ".") || indent > last.indent + STEP ||
               (!last.indent && last.name.start[0] >= 'a' && last.name.start[0] <= 'z')) {
        *owner = (struct owner){last.name, indent == last.indent + STEP ? NO_SPAN : owner->class};
    } else {
        owner->class = last.name;
    }
}

static struct tg_test *add_test(struct builder *builder, struct owner *owner, size_t index)
{
    const struct span text = range_text(builder->range, index);
    struct test_name name = test_name_of_id(span_trim(span_head(text, span_find(text, 0, " ..."))));
    struct buffer joined = {0};
    if (!name.owner.length) {
        read_owner(owner, builder->range, index, span_count_leading(text, " "));
        buffer_set(&joined, owner->module);
        buffer_add_text(&joined, owner->module.length && owner->class.length ? "." : "");
        buffer_add(&joined, owner->class);
        name.owner = buffer_span(&joined);
    }
    struct tg_test *test = builder_new_test(builder, &name, index);
    buffer_free(&joined);
    return builder_add(builder, test) == NOT_FOUND ? NULL : test;
}

/* A test has one result for each thing that went wrong. The tree gives each a line, and bwverbose puts them in a row.
 * One that follows other text may be the test's output, and stands only if no other comes. */
static void read_results(struct trial *trial, struct tg_test *test, size_t start, size_t end)
{
    struct builder *builder = trial->builder;
    const struct range *range = builder->range;
    size_t unsure = NOT_FOUND;
    bool has_result = false;
    for (size_t i = start; i < end; i++) {
        enum tg_status statuses[MOST_RESULTS];
        size_t count = 0;
        struct span before = range_quotes(range, i) ? NO_SPAN : span_trim_end(range_text(range, i));
        while (count < MOST_RESULTS && trial_chop_result(&before, &statuses[count]))
            count++;
        const bool is_sure = i == start || !span_trim(before).length || span_ends(before, "  ");
        range_mark(range, i, count && is_sure ? ROLE_RESULT : i == start ? ROLE_TEST_START : ROLE_OUTPUT, test->id);
        if (count && !has_result) {
            test->status = statuses[count - 1];
            unsure = is_sure ? NOT_FOUND : i;
            builder_time(builder, test, start, i);
        }
        for (size_t k = 0; is_sure && k < count; k++) {
            trial->found[statuses[k]]++;
            test->status = status_worse(test->status, statuses[k]);
            has_result = true;
        }
        struct span seconds =
            range_shape(range, i) == &trial_shapes[TRIAL_TIME] ? builder_group(builder, i, "seconds") : NO_SPAN;
        if (span_take_decimal(&seconds, &test->duration))
            test_set_duration(test, test->duration);
        if (has_result && !count)
            range_mark(range, i, ROLE_RUNNER, NULL);
    }
    trial->found[test->status] += unsure != NOT_FOUND;
    trial->running = has_result ? NOT_FOUND : start;
    if (!has_result && unsure == NOT_FOUND) {
        test->status = TG_ERRORED;
        test_set_message(builder->assembly, test, span_of("the log shows no result for this test"));
    }
    builder_keep_output(builder, test, start + 1, end, test->status != TG_PASSED);
}

static size_t next_test(const struct range *range, size_t from, size_t to)
{
    while (from < to && range_sign(range, from) != SIGN_TEST && range_sign(range, from) != SIGN_TEST_START)
        from++;
    return from;
}

void trial_read_progress(struct trial *trial, size_t from, size_t to)
{
    const struct range *range = trial->builder->range;
    struct owner owner = {NO_SPAN, NO_SPAN};
    for (size_t i = next_test(range, from, to), end; i < to; i = end) {
        end = next_test(range, i + 1, to);
        struct tg_test *test = add_test(trial->builder, &owner, i);
        if (test)
            read_results(trial, test, i, end);
        trial->is_verbose = true;
    }
}
