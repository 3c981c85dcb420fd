#include "runners/unittest/name.h"

#include "runners/unittest/dialects/dialects.h"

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
static bool find_repeated_name(struct span lead, struct span inside, size_t plain, struct name *found)
{
    /* Most names that stand once are told by their last byte. */
    if (closes(inside, plain) && span_at(inside, plain - 1) != span_last(lead) && is_owner_byte(span_last(lead)))
        return false;
    const size_t last_dot = span_find_last_byte(span_head(inside, plain), '.');
    for (size_t dot = last_dot; dot != NOT_FOUND && dot; dot = span_find_last_byte(span_head(inside, dot), '.')) {
        const struct span tail = span_from(inside, dot + 1);
        const bool is_whole_lead = span_equal(span_head(tail, lead.length), lead) && closes(tail, lead.length);
        if (is_whole_lead) {
            *found = (struct name){
                .test = {span_head(inside, dot), lead}, .after = span_from(tail, lead.length + 1), .is_repeated = true};
            return true;
        }
    }
    const struct span owner = span_head(inside, plain);
    const struct span name = span_from(owner, last_dot + 1);
    if (last_dot == NOT_FOUND || !closes(inside, plain) || !span_starts(name, "test") || !span_ends_span(lead, name))
        return false;
    *found = (struct name){span_head(lead, lead.length - name.length),
                           {span_head(owner, last_dot), name},
                           span_from(inside, plain + 1),
                           .is_repeated = true};
    return true;
}

static bool read_at(struct span text, size_t bracket, struct name *found)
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

    *found = (struct name){.test = {span_head(inside, plain), lead}, .after = span_from(inside, plain + 1)};
    if (nose_correct_name(found))
        return true;

    static const char *const fixtures[] = {"setUpClass", "tearDownClass", "setUpModule", "tearDownModule"};
    for (size_t i = 0; !span_starts(lead, "test") && i < sizeof fixtures / sizeof *fixtures; i++) {
        found->before = lead;
        if (span_chop(&found->before, fixtures[i])) {
            found->test.name = span_from(lead, found->before.length);
            found->is_fixture = true;
            return true;
        }
    }
    found->before = NO_SPAN;
    const size_t space = span_find_last_byte(lead, ' ');
    if (space == NOT_FOUND)
        return true;
    if (!span_contains(found->test.owner, "."))
        return false;
    if (span_starts(lead, "test") && !span_contains(lead, " ... ") && !span_starts(span_from(lead, space), " test"))
        return true;
    const size_t start = span_find(lead, space, "test");
    found->before = span_head(lead, start);
    found->test.name = span_from(lead, start);
    return start != NOT_FOUND;
}

bool name_find(struct span text, struct name *name)
{
    text = span_trim_start(text);
    size_t bracket = 0;
    for (int tries = 0; tries < MOST_BRACKETS_TRIED; tries++) {
        bracket = span_find(span_head(text, LONGEST_PART), bracket + 1, " (");
        if (bracket == NOT_FOUND)
            return false;
        if (read_at(text, bracket, name))
            return true;
    }
    return false;
}

struct name name_of_bare(struct span text)
{
    text = span_trim(text);
    size_t plain = 0;
    while (is_word(span_at(text, plain)) || span_at(text, plain) == '.')
        plain++;
    const size_t dot = span_find_last_byte(span_head(text, plain), '.');
    const struct span arguments = span_from(text, plain);
    const bool is_dotted =
        dot != NOT_FOUND && dot > 0 && dot + 1 < plain && (!arguments.length || span_starts_among(arguments, "(:["));
    struct name name = {.test.name = text};
    if (is_dotted)
        name.test = (struct test_name){span_head(text, dot), span_from(text, dot + 1)};
    nose_correct_name(&name);
    return name;
}

bool name_is_dotted_test(const struct name *name)
{
    return name->test.owner.length && span_starts(name->test.name, "test");
}

bool name_has_owner(const struct name *name)
{
    return span_contains(name->test.owner, ".") || name->is_function;
}

bool name_is_convincing(const struct name *name)
{
    if (name->is_fixture)
        return name->test.owner.length;
    return name_has_owner(name) &&
           (name->is_repeated || span_starts(name->test.name, "test") || span_is(name->test.name, "runTest") ||
            span_starts(name->test.owner, "unittest.loader."));
}

struct name name_of(struct span text)
{
    struct name name;
    const bool has_owner = name_find(text, &name) && !name.before.length &&
                           (name_has_owner(&name) || name.is_fixture || span_starts(name.after, " ["));
    const struct name bare = name_of_bare(text);
    /* The brackets may be within the arguments of "m.test_a('b (c.d) e')". */
    const bool is_in_arguments = has_owner && name_is_dotted_test(&bare) && name.after.length &&
                                 !span_starts(name.after, " [") && !span_starts(name.after, " (");
    return has_owner && !is_in_arguments ? name : bare;
}

struct name name_of_doctest(struct span first_line, struct span doctest_name)
{
    if (span_ends(span_trim_end(first_line), ")") || span_contains(first_line, ") ["))
        return name_of_bare(doctest_name);
    return (struct name){.test.name = span_trim(first_line)};
}

bool may_be_bare_name(struct span text)
{
    return span_find_byte(text, ' ') == NOT_FOUND &&
           (span_ends(text, ".txt") || span_ends(text, ".rst") || span_ends(text, ".doctest") ||
            span_ends(text, ".md") || span_contains(text, ".test"));
}
