#include "write/compare/history_phrases.h"

#include "write/phrases.h"

const char *history_column_noun(const struct tg_history *history)
{
    for (size_t i = 0; i < history->column_count; i++)
        if (history->columns[i].runs > 1)
            return history->column_count == history->logs ? "log" : "round";
    return "run";
}

const char *trend_name(enum trend trend)
{
    static const char *const names[] = {[TREND_FLAKY] = "flaky", [TREND_BROKEN] = "broken", [TREND_FIXED] = "fixed"};
    return names[trend];
}

/* One more failure of a flaky test is no news, but two in a row may be. And a test that flipped twice, around a single
 * stretch of failures, may have been broken and mended. */
bool trend_names_column(const struct ranked_test *test)
{
    if (test->trend == TREND_FLAKY)
        return test->failing ? test->since < test->until
                             : test->flips == 2 && test->failures > 1 && !test->flaky_passes;
    return test->trend != TREND_STEADY;
}

const char *phrase_trend(struct buffer *scratch, const struct ranked_test *test, const char *noun)
{
    if (!trend_names_column(test))
        return test->trend == TREND_FLAKY ? "flaky" : "";
    scratch->length = 0;
    if (test->trend == TREND_FLAKY)
        buffer_add_text(scratch, test->failing ? "flaky, " : "flaky, or ");
    if (!test->failing)
        buffer_format(scratch, "fixed in %s %zu", noun, test->since + 1);
    else if (!test->outdated)
        buffer_format(scratch, "broken since %s %zu", noun, test->since + 1);
    else if (test->since == test->until)
        buffer_format(scratch, "last failed in %s %zu", noun, test->since + 1);
    else
        buffer_format(scratch, "failed in %ss %zu to %zu", noun, test->since + 1, test->until + 1);
    return buffer_text(scratch);
}

const char *column_ending_name(enum column_ending ending)
{
    static const char *const names[] = {
        [COLUMN_DIED] = "died", [COLUMN_FAILED] = "failed", [COLUMN_EMPTY] = "no test run"};
    return names[ending];
}

const char *history_tally(struct buffer *scratch, const struct ranking *ranking)
{
    const struct tg_history *history = ranking->history;
    scratch->length = 0;
    buffer_format(scratch, "%zu test%s in %zu run%s of %zu log%s: %zu flaky, %zu failing", history->track_count,
                  plural(history->track_count), history->runs, plural(history->runs), history->logs,
                  plural(history->logs), ranking->flaky, ranking->failing);
    if (ranking->count < history->track_count)
        buffer_format(scratch, "; %zu selected", ranking->count);
    return buffer_text(scratch);
}

const char *history_caveat(struct buffer *scratch, const struct ranking *ranking)
{
    const size_t partial = ranking->history->partial_runs;
    scratch->length = 0;
    buffer_format(scratch, "%zu run%s may not name every test, and only named results are counted.", partial,
                  plural(partial));
    return partial ? buffer_text(scratch) : NULL;
}
