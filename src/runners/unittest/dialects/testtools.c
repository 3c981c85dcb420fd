/* testtools.run: "Tests running...", no progress, headings that give ids, and no rule above the total. */
#include "runners/unittest/dialects/dialects.h"

static bool is_own_run(const struct range *range)
{
    return range_shape(range, range->start) == &unittest_shapes[TESTTOOLS_START];
}

bool testtools_joins_failures(const struct range *range, const struct counts *counts)
{
    return is_own_run(range) && counts->word_count == 2 && counts->statuses[TG_FAILED];
}

struct name testtools_name_of(const struct range *range, struct span text)
{
    struct name name = name_of(text);
    const struct span id = span_head(text, span_find_byte(text, ' '));
    const struct span after = span_from(text, id.length);
    if (is_own_run(range) && !name.test.owner.length && (span_starts(after, " (") || span_starts(after, " ["))) {
        name = name_of_bare(id);
        name.after = after;
    }
    return name;
}

struct span testtools_without_attachments(struct span text)
{
    const struct span first_line = span_head(text, span_find_byte(text, '\n'));
    if (!span_contains(first_line, ": {{{") && !span_is(first_line, "Empty attachments:") &&
        !span_is(first_line, "Binary content:"))
        return text;
    for (size_t end; (end = span_find(text, 0, "}}}\n")) != NOT_FOUND;)
        text = span_from(text, end + strlen("}}}\n"));
    return text;
}
