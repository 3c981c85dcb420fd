#include "runners/event.h"

bool counts_add_word(struct counts *counts, struct span word, size_t count)
{
    for (size_t i = 0; i < counts->word_count; i++)
        if (span_equal(word, counts->words[i].word))
            return false;
    if (counts->word_count == MOST_COUNT_WORDS)
        return false;
    counts->words[counts->word_count++] = (struct count_word){word, count};
    return true;
}

bool test_name_is(const struct test_name *test, const char *id)
{
    struct span rest = span_of(id);
    if (!id || !span_ends_span(rest, test->name))
        return false;
    rest.length -= test->name.length;
    return (!test->owner.length || span_chop(&rest, ".")) && span_equal(rest, test->owner);
}
