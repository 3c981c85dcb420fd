#include "runners/unittest/closing.h"

#include "base/memory.h"

static const char total_pattern[] = "^Ran (?<tests>\\d{1,15}) tests? in -?(?<seconds>\\d{1,12}(?:\\.\\d++)?)s\\s*+$";
static const char outcome_pattern[] =
    "^(?:OK|(?<failed>FAILED)|NO TESTS RAN)(?: \\((?<counts>(?:[A-Za-z_ ]++=\\d{1,15}+(?:, )?){1,12}+)\\))?\\s*+$";

bool closing_read_total(struct patterns *patterns, struct span text, struct counts *counts)
{
    const struct pattern *match = span_starts(text, "Ran ") ? patterns_match(patterns, total_pattern, text) : NULL;
    if (!match)
        return false;
    struct span tests = pattern_group(match, "tests");
    struct span seconds = pattern_group(match, "seconds");
    return span_take_count(&tests, &counts->tests) && span_take_decimal(&seconds, &counts->duration) &&
           counts_add_word(counts, span_of("tests"), counts->tests);
}

static void add_count(struct counts *counts, struct span word, size_t count)
{
    static const struct {
        const char *word;
        enum tg_status status;
    } meanings[] = {{"failures", TG_FAILED},
                    {"errors", TG_ERRORED},
                    {"skipped", TG_SKIPPED},
                    {"SKIP", TG_SKIPPED},
                    {"KNOWNFAIL", TG_XFAILED},
                    {"expected failures", TG_XFAILED},
                    {"unexpected successes", TG_XPASSED}};
    if (!counts_add_word(counts, word, count))
        return;
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (span_is(word, meanings[i].word))
            counts->statuses[meanings[i].status] += count;
}

bool closing_read_outcome(struct patterns *patterns, struct span text, struct counts *counts)
{
    const struct pattern *match =
        span_starts_among(text, "OFN") ? patterns_match(patterns, outcome_pattern, text) : NULL;
    if (!match)
        return false;
    counts->has_outcome = true;
    counts->failed = pattern_group(match, "failed").length;
    struct span rest = pattern_group(match, "counts");
    struct span word;
    for (size_t count = 0; span_split(&rest, '=', &word) && span_take_count(&rest, &count); span_skip(&rest, ", "))
        add_count(counts, word, count);
    return true;
}
