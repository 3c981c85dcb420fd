#include "runners/unittest/test_line.h"

enum { MOST_SEPARATORS_TRIED = 8 };

/* In the order of enum tg_status. nose writes a skip as "S". */
static const char letters[] = ".FEsxuS";

/* The offset after the first " ... " from `from` on. Its last space may have been trimmed away. */
static size_t after_separator(struct span text, size_t from)
{
    const size_t at = span_find(text, from, " ... ");
    if (at != NOT_FOUND)
        return at + strlen(" ... ");
    return text.length >= from + strlen(" ...") && span_ends(text, " ...") ? text.length : NOT_FOUND;
}

/* Whether a test's name comes next, perhaps after output that lacked a line break. */
static bool leads_to_test(struct span text)
{
    struct name name;
    return name_find(text, &name) && name_is_convincing(&name) &&
           (!name.before.length || (span_starts(name.after, " ...") && !span_contains(name.before, " ... ")));
}

size_t docstring_rest(struct span text)
{
    /* A terminal can break a line at the space before them. */
    const bool is_wrapped =
        span_starts(text, "... ") && result_read(span_from(text, strlen("... "))).place == RESULT_ALONE;
    const size_t first = is_wrapped ? strlen("... ") : after_separator(text, 0);
    size_t at = first;
    for (int tries = 0; tries < MOST_SEPARATORS_TRIED && at != NOT_FOUND; tries++, at = after_separator(text, at - 1)) {
        const struct span rest = span_from(text, at);
        if (!rest.length || result_read(rest).place == RESULT_ALONE || leads_to_test(rest))
            return at;
    }
    return first;
}

struct span docstring_of(struct span text, size_t rest)
{
    text = span_trim_end(span_head(text, rest));
    span_chop(&text, "...");
    return span_trim(text);
}

static bool read_named(struct span text, struct test_line *line)
{
    const struct name *name = &line->name;
    if (!name_find(text, &line->name))
        return false;
    const size_t after = (size_t)(name->after.start - text.start);
    line->is_subtest = span_starts(name->after, " [") || span_starts(name->after, " (");
    line->is_sure = name_is_convincing(name);
    line->start = name->before.length ? (size_t)(name->before.start - text.start) + name->before.length : 0;
    if (line->is_subtest) {
        /* Without a result a docstring follows, and any " ... " was in the parameters. */
        const size_t rest = docstring_rest(name->after);
        line->rest = result_read(span_from(name->after, rest)).place == RESULT_ALONE ? after + rest : NOT_FOUND;
        return line->is_sure || line->rest == NOT_FOUND || span_starts(name->after, " [");
    }
    if (!span_trim(name->after).length)
        return true;
    line->rest = after + span_head(name->after, strlen(" ... ")).length;
    return (span_starts(name->after, " ... ") || span_is(name->after, " ...")) &&
           (line->is_sure || name_has_owner(name));
}

/* "anything ... ok" */
static bool read_bare(struct span text, struct test_line *line)
{
    *line = (struct test_line){.rest = docstring_rest(text)};
    if (line->rest == NOT_FOUND) {
        line->name = name_of_bare(text);
        return may_be_bare_name(text);
    }
    const struct result whole = result_read(text);
    const size_t first = after_separator(text, 0);
    struct span bare = docstring_of(text, line->rest < text.length ? line->rest : first);
    /* The separator may be within the reason for a skip. */
    if (!bare.length || (whole.reason.length && whole.before.length + strlen(" ... ") < first))
        return false;
    const bool is_doctest = span_skip(&bare, "Doctest: ");
    line->name = name_of_bare(bare);
    line->is_sure =
        is_doctest || (name_is_dotted_test(&line->name) &&
                       (line->rest == text.length || result_read(span_from(text, line->rest)).place == RESULT_ALONE));
    return true;
}

bool test_line_read(struct span text, struct test_line *line)
{
    line->rest = NOT_FOUND;
    if (!read_named(text, line) && !read_bare(text, line))
        return false;
    line->result = result_read(span_from(text, line->rest));
    return true;
}

bool test_line_is_of_other_test(struct span text, struct span other)
{
    const struct span word = span_head(text, span_find_byte(text, ' '));
    const size_t close = span_find_byte(text, ')');
    return span_starts(text, "test") && span_starts(other, "test") &&
           !span_equal(span_head(other, word.length), word) && close != NOT_FOUND &&
           span_starts(span_from(text, close), ") ... ");
}

struct span dots_leading(struct span text)
{
    text = span_trim_end(text);
    struct span dots = span_head(text, span_count_leading(text, letters));
    if (dots.length == text.length)
        return dots;
    /* The last letters may begin a word, and the last dots a path. */
    const char next = text.start[dots.length];
    while (next >= 'a' && next <= 'z' && is_letter(span_last(dots)) &&
           !span_starts_among(span_from(text, dots.length), "FES"))
        dots.length--;
    return span_contains(dots, ".") && span_count_leading(dots, ".") < dots.length ? dots : NO_SPAN;
}

void dots_count(struct span dots, size_t statuses[STATUS_COUNT])
{
    for (size_t i = 0; i < dots.length; i++)
        statuses[dots.start[i] == 'S' ? TG_SKIPPED : span_find_byte(span_of(letters), dots.start[i])]++;
}
