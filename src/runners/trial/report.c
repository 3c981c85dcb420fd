/* Each section is a rule, a status such as "[FAIL]", a text, and only then the ids of all the tests that have that very
 * text. */
#include "assemble/sections.h"
#include "runners/trial/trial.h"

/* Any number of tests can share a text, and each gets a copy. */
enum { LONGEST_SHARED_TEXT = 16 << 10 };

static bool is_id(struct builder *builder, size_t index)
{
    static const char id_pattern[] = "^\\w++(?:\\.\\w++)++(?:[(\\[].*[)\\]])?$";
    const struct span text = span_trim_end(range_text(builder->range, index));
    return is_word(span_at(text, 0)) &&
           (patterns_match(&builder->assembly->patterns, id_pattern, text) || builder_find(builder, text) != NOT_FOUND);
}

/* A skip's text is its reason. An expected failure's starts "Reason: 'why'". */
static struct span reason_in(struct span text)
{
    struct span reason = span_head(text, span_find_byte(text, '\n'));
    if (span_skip(&reason, "Reason: ") && reason.length > 1 && span_starts_among(reason, "'\""))
        return span_head(span_from(reason, 1), reason.length - 2);
    return reason;
}

static struct tg_test *test_at(struct trial *trial, size_t index, enum tg_status status)
{
    struct builder *builder = trial->builder;
    const struct span id = span_trim_end(range_text(builder->range, index));
    const struct test_name name = test_name_of_id(id);
    size_t known = builder_find(builder, id);
    if (known == NOT_FOUND && (status_is_bad(status) || !trial->is_verbose))
        known = builder_add(builder, builder_new_test(builder, &name, index));
    trial->found[status] += !trial->is_verbose;
    if (known == NOT_FOUND)
        return NULL;
    builder->tests[known]->status = status_worse(builder->tests[known]->status, status);
    return builder->tests[known];
}

static void read_section(struct trial *trial, size_t heading, size_t end)
{
    struct builder *builder = trial->builder;
    const struct span title = span_trim_end(range_text(builder->range, heading));
    struct span word = title;
    enum tg_status status = TG_ERRORED;
    trial_chop_result(&word, &status);
    size_t ids = end;
    while (ids > heading + 2 && is_id(builder, ids - 1))
        ids--;
    struct clip shared = {.limit = end - ids > 1 ? LONGEST_SHARED_TEXT : builder->text.limit};
    range_add_text(builder->range, heading + 1, ids, &shared);
    const struct span text = builder_copy(builder, span_trim_end(clip_take(&shared)));
    clip_free(&shared);
    range_mark_lines(builder->range, heading + 1, ids, ROLE_TRACEBACK, NULL);
    for (size_t i = ids; i < end; i++) {
        struct tg_test *test = test_at(trial, i, status);
        struct section *section = test && status_is_bad(status) ? sections_add(builder, i, title, status) : NULL;
        if (section) {
            section->test = test;
            section->text = text;
        } else if (test && test->status == status) {
            test_set_message(builder->assembly, test, reason_in(text));
        }
    }
}

void trial_read_report(struct trial *trial, size_t from, size_t to)
{
    const struct range *range = trial->builder->range;
    for (size_t next; from < to; from = next) {
        next = range_find(range, from + 1, to, &trial_shapes[TRIAL_SECTION]);
        size_t end = next;
        while (end > from + 1 &&
               (range_sign(range, end - 1) == SIGN_PART || !span_trim(range_text(range, end - 1)).length))
            end--;
        read_section(trial, from, end);
    }
}
