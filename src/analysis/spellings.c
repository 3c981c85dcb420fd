#include "analysis/spellings.h"

struct speller {
    struct spelling spelling;
    struct buffer text;
    spelling_fn *receiver;
    void *user;
};

static void give(struct speller *speller, enum spelling_kind kind, struct span name)
{
    speller->spelling.kind = kind;
    speller->spelling.name = name;
    if (name.length)
        speller->receiver(speller->user, &speller->spelling);
}

/* "test_x (module.Class)" and "test_x (module.Class.test_x)", as unittest prints them. */
static void give_unittest_names(struct speller *speller, const struct tg_test *test)
{
    struct span owner = span_of(test->id);
    const struct span name = span_of(test->name);
    if (!span_chop(&owner, test->name) || !span_chop(&owner, "."))
        return;
    struct buffer *text = &speller->text;
    buffer_set(text, name);
    buffer_add_text(text, " (");
    buffer_add(text, owner);
    buffer_add_byte(text, ')');
    give(speller, SPELLING_PRINTED, buffer_span(text));
    text->length -= text->length > 0;
    buffer_add_byte(text, '.');
    buffer_add(text, name);
    buffer_add_byte(text, ')');
    give(speller, SPELLING_PRINTED, buffer_span(text));

    if (span_starts(owner, "__main__")) {
        text->length = 0;
        buffer_format(text, "%s.%s", test->classname, test->name);
        give(speller, SPELLING_PRINTED, buffer_span(text));
    }
}

/* SWE-bench splits pytest's lines at blanks, which leaves "test_query[a" of "test_query[a - b]". */
static struct span cut_at_blank(struct span id)
{
    const size_t blank = span_find_byte(id, ' ');
    return span_find_byte(id, '[') < blank ? span_head(id, blank) : id;
}

/* "test_read[/m.py]" for "test_read[/home/ci/m.py]". */
static void give_with_short_path(struct speller *speller, struct span id)
{
    const size_t open = span_find_byte(id, '[');
    const size_t close = span_find_last_byte(id, ']');
    if (close == NOT_FOUND || close < open)
        return;
    const struct span path = span_from(span_head(id, close), open + 1);
    if (!span_starts(path, "/") || span_starts(path, "//") || span_contains(path, "*"))
        return;
    buffer_set(&speller->text, span_head(id, open + 1));
    buffer_add(&speller->text, span_from(path, span_find_last_byte(path, '/')));
    buffer_add_byte(&speller->text, ']');
    give(speller, SPELLING_REWRITTEN, buffer_span(&speller->text));
}

/* matplotlib's enum prints as a name or as a number, depending on the version of Python. */
static void give_with_button_numbers(struct speller *speller, struct span id)
{
    if (!span_contains(id, "MouseButton."))
        return;
    speller->text.length = 0;
    while (id.length) {
        if (span_skip(&id, "MouseButton.LEFT")) {
            buffer_add_byte(&speller->text, '1');
        } else if (span_skip(&id, "MouseButton.RIGHT")) {
            buffer_add_byte(&speller->text, '3');
        } else {
            buffer_add_byte(&speller->text, id.start[0]);
            id = span_from(id, 1);
        }
    }
    give(speller, SPELLING_REWRITTEN, buffer_span(&speller->text));
}

void spellings_of_run(const struct tg_run *run, spelling_fn *receiver, void *user)
{
    struct speller speller = {.spelling = {.run = run}, .receiver = receiver, .user = user};
    const bool is_sympy = strcmp(run->runner->name, "sympy") == 0;
    for (size_t t = 0; t < run->test_count; t++) {
        const struct tg_test *test = speller.spelling.test = run->tests[t];
        const struct span id = span_of(test->id);
        const struct span cut = cut_at_blank(id);
        give(&speller, SPELLING_ID, id);
        give(&speller, SPELLING_PRINTED, span_trim(span_of(test->extra->description)));
        if (cut.length < id.length)
            give(&speller, SPELLING_PRINTED, cut);
        if (run->runner->id_style == ID_DOTTED) {
            give_unittest_names(&speller, test);
        } else if (is_sympy) {
            give(&speller, SPELLING_PRINTED, span_of(test->name));
        } else {
            give_with_short_path(&speller, cut);
            give_with_button_numbers(&speller, cut);
        }
    }
    buffer_free(&speller.text);
}
