#include "runners/count_words.h"

#include "base/memory.h"

enum { MOST_DIGITS = 15, TOTAL = TG_XPASSED + 1 };

/* The first that fits wins, so a word stands before any that it starts with. */
static const struct meaning {
    const char *word;
    size_t status; /* or TOTAL */
} meanings[] = {
    {"expected to fail but passed", TG_XPASSED},
    {"unexpectedSuccesses", TG_XPASSED},
    {"unexpected_successes", TG_XPASSED},
    {"Unexpected Success", TG_XPASSED},
    {"Unexpected Passes", TG_XPASSED},
    {"expected to fail", TG_XFAILED},
    {"expectedFailures", TG_XFAILED},
    {"expected_failures", TG_XFAILED},
    {"Expected Failures", TG_XFAILED},
    {"Expected Fail", TG_XFAILED},
    {"passed", TG_PASSED},
    {"passes", TG_PASSED},
    {"Passed", TG_PASSED},
    {"Passes", TG_PASSED},
    {"successes", TG_PASSED},
    {"failed", TG_FAILED},
    {"failures", TG_FAILED},
    {"failure", TG_FAILED},
    {"Failed", TG_FAILED},
    {"Failures", TG_FAILED},
    {"errors", TG_ERRORED},
    {"error", TG_ERRORED},
    {"exceptions", TG_ERRORED},
    {"hook_error", TG_ERRORED},
    {"cleanup_error", TG_ERRORED},
    {"skipped", TG_SKIPPED},
    {"skips", TG_SKIPPED},
    {"Skipped", TG_SKIPPED},
    {"Skips", TG_SKIPPED},
    {"untested", TG_SKIPPED},
    {"Dry-runs", TG_SKIPPED},
    {"tests", TOTAL},
};

struct counts counts_new(size_t line)
{
    return (struct counts){.tests = NOT_FOUND, .duration = -1, .line = line, .has_outcome = true};
}

static bool take_count(struct span *text, size_t *count)
{
    return span_count_leading(*text, "0123456789") <= MOST_DIGITS && span_take_count(text, count);
}

static void read_item(struct counts *counts, struct span item)
{
    size_t count = 0;
    const bool count_is_first = take_count(&item, &count);
    item = span_trim_start(item);
    if (!span_skip(&item, "scenarios "))
        span_skip(&item, "scenario ");
    const struct meaning *meaning = meanings;
    while (meaning < meanings + COUNT_OF(meanings) && !span_skip(&item, meaning->word))
        meaning++;
    if (meaning == meanings + COUNT_OF(meanings) ||
        (!count_is_first && !((span_skip(&item, "=") || span_skip(&item, ": ")) && take_count(&item, &count))) ||
        !counts_add_word(counts, span_of(meaning->word), count))
        return;
    if (meaning->status == TOTAL)
        counts->tests = count;
    else
        counts->statuses[meaning->status] += count;
}

void counts_read_list(struct counts *counts, struct span list)
{
    struct span item;
    while (span_split(&list, ',', &item)) {
        const size_t joint = span_find(item, 0, " and ");
        read_item(counts, span_trim_start(item));
        read_item(counts, span_from(span_from(item, joint), strlen(" and ")));
    }
}

void counts_pass_the_rest(struct counts *counts)
{
    size_t others = 0;
    for (enum tg_status status = TG_FAILED; status <= TG_XPASSED; status++)
        others += counts->statuses[status];
    counts->statuses[TG_PASSED] = counts->tests != NOT_FOUND && counts->tests > others ? counts->tests - others : 0;
}
