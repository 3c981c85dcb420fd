#include "runners/pytest/stats.h"

#include "base/memory.h"

/* Plugins add words of their own after pytest's. --collect-only has its own forms. */
static const char stats_pattern[] =
    "^(?:no tests ran|(?<counts>(?:(?:no|\\d++(?:/\\d++)?) tests? collected(?: \\(\\d++ deselected\\))?"
    "|\\d{1,15} (?:failed|passed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun|subtests \\w++))"
    "(?:, \\d{1,15} [A-Za-z][\\w -]*?){0,20}?))"
    " in -?(?<seconds>\\d{1,12}(?:\\.\\d++)?)(?:s| seconds)(?: \\([^)]*+\\))?$";

static void declare(struct stats *stats, struct arena *arena, struct span word, size_t count)
{
    word = span_is(word, "errors") ? span_of("error") : span_is(word, "warning") ? span_of("warnings") : word;
    for (size_t i = 0; i < stats->declared_count; i++)
        if (span_is(word, stats->declared[i].word))
            return;
    stats->declared[stats->declared_count++] = (struct declared_count){arena_text(arena, word), count};

    /* Whether a subtest's failure or skip counts under a word of its own depends on the version. */
    const bool is_of_subtests = span_skip(&word, "subtests ");
    enum tg_status status = TG_PASSED;
    if (status_find(word, &status) && !(is_of_subtests && status == TG_PASSED))
        stats->counts[status] += count;
    else if (span_is(word, "rerun"))
        stats->reruns = count;
}

bool stats_read(struct gleaning *gleaning, struct span text, size_t line, struct stats *stats)
{
    const bool may_match = (is_digit(span_at(text, 0)) || span_starts(text, "no tests ")) &&
                           (span_last(text) == 's' || span_last(text) == ')') && text.length < 1000;
    const struct pattern *match = may_match ? gleaning_match(gleaning, stats_pattern, text) : NULL;
    if (!match)
        return false;
    *stats = (struct stats){.line = line};
    struct span seconds = pattern_group(match, "seconds");
    span_take_decimal(&seconds, &stats->duration);

    struct span counts = pattern_group(match, "counts");
    size_t most = 1;
    for (size_t i = 0; i < counts.length; i++)
        most += counts.start[i] == ',';
    stats->declared = arena_new(gleaning->arena, most, sizeof *stats->declared);
    struct span part;
    while (stats->declared && span_split(&counts, ',', &part)) {
        size_t count = 0;
        part = span_trim(part);
        if (span_take_count(&part, &count) && span_skip(&part, " "))
            declare(stats, gleaning->arena, part, count);
    }
    return true;
}
