#include "runners/pytest/closing.h"

#include "base/memory.h"
#include "runners/pytest/plugins.h"
#include "runners/pytest/report.h"

/* Plugins add words of their own after pytest's. --collect-only has its own forms. */
static const char closing_pattern[] =
    "^(?:no tests ran|(?<counts>(?:(?:no|\\d++(?:/\\d++)?) tests? collected(?: \\(\\d++ deselected\\))?"
    "|\\d{1,15} (?:failed|passed|skipped|deselected|xfailed|xpassed|(?:pytest-)?warnings?|errors?|rerun|subtests "
    "\\w++))"
    "(?:, \\d{1,15} [A-Za-z][\\w -]*?){0,20}?))"
    " in -?(?<seconds>\\d{1,12}(?:\\.\\d++)?)(?:s| seconds)(?: \\([^)]*+\\))?$";

static void add_count(struct counts *counts, struct span word, size_t count)
{
    static const char *const words[] = {[TG_PASSED] = "passed",   [TG_FAILED] = "failed",   [TG_ERRORED] = "error",
                                        [TG_SKIPPED] = "skipped", [TG_XFAILED] = "xfailed", [TG_XPASSED] = "xpassed"};
    word = span_is(word, "errors") ? span_of("error") : span_is(word, "warning") ? span_of("warnings") : word;
    if (!counts_add_word(counts, word, count))
        return;
    /* Whether a subtest's failure or skip counts under a word of its own depends on the version. */
    for (size_t status = span_skip(&word, "subtests ") ? TG_FAILED : TG_PASSED; status < COUNT_OF(words); status++)
        counts->statuses[status] += span_is(word, words[status]) ? count : 0;
    counts->retries += plugins_count_retries_as(word) ? count : 0;
    counts->failed = counts->statuses[TG_FAILED] || counts->statuses[TG_ERRORED];
}

void pytest_closing_add_list(struct counts *counts, struct span list)
{
    for (struct span part; span_split(&list, ',', &part);) {
        size_t count = 0;
        part = span_trim(part);
        if (span_take_count(&part, &count) && span_skip(&part, " "))
            add_count(counts, part, count);
    }
}

bool pytest_closing_read(struct patterns *patterns, struct span text, struct counts *counts)
{
    const struct span title = rule_title(text, '=');
    text = title.length ? title : span_trim_end(text);
    const bool may_match = (is_digit(span_at(text, 0)) || span_starts(text, "no tests ")) &&
                           (span_last(text) == 's' || span_last(text) == ')') && text.length < 1000;
    const struct pattern *match = may_match ? patterns_match(patterns, closing_pattern, text) : NULL;
    if (!match)
        return false;
    *counts = (struct counts){.tests = NOT_FOUND, .has_outcome = true, .goes_with_header = title.length};
    struct span seconds = pattern_group(match, "seconds");
    span_take_decimal(&seconds, &counts->duration);
    pytest_closing_add_list(counts, pattern_group(match, "counts"));
    return true;
}
