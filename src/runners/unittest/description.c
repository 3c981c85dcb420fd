#include "runners/unittest/description.h"

enum { LONGEST_PART = 2000, MOST_BRACKETS_TRIED = 8 };

static bool is_owner_byte(char c)
{
    return is_word(c) || c == '.' || c == '<' || c == '>' || c == '-';
}

/* Whether the owner can end at `close`. */
static bool closes(struct span text, size_t close)
{
    return span_at(text, close) == ')' && (close + 1 == text.length || text.start[close + 1] == ' ');
}

/* Since 3.11 the name stands twice, which shows where it starts whatever it holds. `inside` follows the bracket. */
static bool find_repeated_name(struct span lead, struct span inside, size_t plain, struct description *found)
{
    const size_t last_dot = span_find_last_byte(span_head(inside, plain), '.');
    for (size_t dot = last_dot; dot != NOT_FOUND && dot; dot = span_find_last_byte(span_head(inside, dot), '.')) {
        const struct span tail = span_from(inside, dot + 1);
        const bool is_whole_lead = span_equal(span_head(tail, lead.length), lead) && closes(tail, lead.length);
        if (is_whole_lead) {
            *found = (struct description){NO_SPAN, lead, span_head(inside, dot), span_from(tail, lead.length + 1),
                                          .repeats_name = true};
            return true;
        }
    }
    const struct span owner = span_head(inside, plain);
    const struct span name = span_from(owner, last_dot + 1);
    if (last_dot == NOT_FOUND || !closes(inside, plain) || !span_starts(name, "test") || !span_ends_span(lead, name))
        return false;
    *found = (struct description){span_head(lead, lead.length - name.length), name, span_head(owner, last_dot),
                                  span_from(inside, plain + 1), .repeats_name = true};
    return true;
}

static bool describe_at(struct span text, size_t bracket, struct description *found)
{
    const struct span lead = span_head(text, bracket);
    const struct span inside = span_from(text, bracket + 2);
    const size_t most = span_head(inside, LONGEST_PART).length;
    size_t plain = 0;
    while (plain < most && is_owner_byte(inside.start[plain]))
        plain++;
    if (find_repeated_name(lead, inside, plain, found))
        return true;
    if (!closes(inside, plain) || is_digit(span_at(inside, 0)))
        return false;

    *found = (struct description){NO_SPAN, lead, span_head(inside, plain), span_from(inside, plain + 1),
                                  .repeats_name = false};
    /* nose2 wraps a function in a class: "m.transplant_class.<locals>.C (test_a)". */
    struct span module = lead;
    if (span_chop(&module, ".transplant_class.<locals>.C")) {
        found->name = found->owner;
        found->owner = module;
        found->is_function = true;
        return true;
    }
    static const char *const fixtures[] = {"setUpClass", "tearDownClass", "setUpModule", "tearDownModule"};
    for (size_t i = 0; !span_starts(lead, "test") && i < sizeof fixtures / sizeof *fixtures; i++) {
        found->before = lead;
        if (span_chop(&found->before, fixtures[i])) {
            found->name = span_from(lead, found->before.length);
            return true;
        }
    }
    found->before = NO_SPAN;
    const size_t space = span_find_last_byte(lead, ' ');
    if (space == NOT_FOUND)
        return true;
    if (!span_contains(found->owner, "."))
        return false;
    if (span_starts(lead, "test") && !span_contains(lead, " ... ") && !span_starts(span_from(lead, space), " test"))
        return true;
    const size_t start = span_find(lead, space, "test");
    found->before = span_head(lead, start);
    found->name = span_from(lead, start);
    return start != NOT_FOUND;
}

bool description_find(struct span text, struct description *description)
{
    text = span_trim_start(text);
    size_t bracket = 0;
    for (int tries = 0; tries < MOST_BRACKETS_TRIED; tries++) {
        bracket = span_find(span_head(text, LONGEST_PART), bracket + 1, " (");
        if (bracket == NOT_FOUND)
            return false;
        if (describe_at(text, bracket, description))
            return true;
    }
    return false;
}

struct description description_of_bare(struct span text)
{
    text = span_trim(text);
    size_t plain = 0;
    while (is_word(span_at(text, plain)) || span_at(text, plain) == '.')
        plain++;
    const size_t dot = span_find_last_byte(span_head(text, plain), '.');
    const struct span arguments = span_from(text, plain);
    const bool is_dotted =
        dot != NOT_FOUND && dot > 0 && dot + 1 < plain && (!arguments.length || span_starts_among(arguments, "(:["));
    if (!is_dotted)
        return (struct description){NO_SPAN, text, NO_SPAN, NO_SPAN, .repeats_name = false};
    return (struct description){NO_SPAN, span_from(text, dot + 1), span_head(text, dot), NO_SPAN,
                                .repeats_name = false};
}

bool description_is_dotted_test(const struct description *description)
{
    return description->owner.length && span_starts(description->name, "test");
}

bool description_is_fixture(const struct description *description)
{
    struct span name = description->name;
    if (span_starts(name, "test suite for <") || span_is(name, "_ErrorHolder")) /* nose, nose2 */
        return true;
    return !description->repeats_name && (span_skip(&name, "setUp") || span_skip(&name, "tearDown")) &&
           (span_is(name, "Class") || span_is(name, "Module"));
}

bool description_has_owner(const struct description *description)
{
    return span_contains(description->owner, ".") || description->is_function;
}

bool description_is_convincing(const struct description *description)
{
    const struct span name = description->name;
    if (description_is_fixture(description))
        return description->owner.length;
    return description_has_owner(description) &&
           (description->repeats_name || span_starts(name, "test") || span_is(name, "runTest") ||
            span_starts(description->owner, "unittest.loader."));
}

struct span test_owner(const struct tg_test *test)
{
    return test->name > test->id ? (struct span){test->id, (size_t)(test->name - test->id) - 1} : NO_SPAN;
}

bool description_names(const struct description *description, const struct tg_test *test)
{
    return span_is(description->name, test->name) && span_equal(description->owner, test_owner(test));
}

void description_apply(const struct description *description, struct tg_test *test, struct arena *arena)
{
    const struct span owner = description->owner;
    const struct span name = description->name;
    const size_t offset = owner.length ? owner.length + 1 : 0;
    char *id = arena_new(arena, offset + name.length + 1, 1);
    if (!id) {
        test->name = test->id;
        return;
    }
    if (offset) {
        memcpy(id, owner.start, owner.length);
        id[owner.length] = '.';
    }
    memcpy(id + offset, name.start, name.length);
    test->id = id;
    test->name = id + offset;
}

void test_classify(struct gleaning *gleaning, struct tg_test *test, const char *module)
{
    struct span owner = test_owner(test);
    if (!owner.length) {
        owner = span_of(module ? module : "unittest");
    } else if (module && (span_is(owner, "__main__") || span_starts(owner, "__main__."))) {
        buffer_set(&gleaning->scratch, span_of(module));
        buffer_add(&gleaning->scratch, span_from(owner, strlen("__main__")));
        owner = buffer_span(&gleaning->scratch);
    }
    test->classname = gleaning_classname(gleaning, owner);
}
