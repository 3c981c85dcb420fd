#include "write/compare/history_phrases.h"

#include "write/phrases.h"

enum { SHORT_HASH = 12, WHOLE_HASH = 40, MOST_NAME_BYTES = 60 };

const char *history_column_noun(const struct tg_history *history)
{
    if (history->column_count < history->logs)
        return "step";
    for (size_t i = 0; i < history->column_count; i++)
        if (history->columns[i].runs > 1)
            return history->column_count == history->logs ? "log" : "round";
    return "run";
}

const char *column_name(const struct column *column)
{
    return column->commit ? column->commit : column->file;
}

static void add_step(struct buffer *out, const struct tg_history *history, size_t index, const char *noun)
{
    const struct column *column = &history->columns[index];
    const struct span commit = span_of(column->commit);
    if (commit.length >= WHOLE_HASH && span_count_leading(commit, "0123456789abcdef") == commit.length) {
        buffer_add(out, span_head(commit, SHORT_HASH));
    } else if (column->commit || column->build) {
        buffer_add_text(out, column->commit ? "" : "build ");
        phrase_add_cut(out, column->commit ? commit : span_of(column->build), MOST_NAME_BYTES);
    } else {
        buffer_format(out, "%s %zu", noun, index + 1);
    }
}

const char *phrase_step(struct buffer *scratch, const struct tg_history *history, size_t index, const char *noun)
{
    scratch->length = 0;
    add_step(scratch, history, index, noun);
    return buffer_text(scratch);
}

const char *trend_name(enum trend trend)
{
    static const char *const names[] = {[TREND_FLAKY] = "flaky",
                                        [TREND_BROKEN] = "broken",
                                        [TREND_FIXED] = "fixed",
                                        [TREND_GONE] = "gone",
                                        [TREND_SLOWER] = "slower"};
    return names[trend];
}

/* One more failure of a flaky test is no news, but two in a row may be. And a test that flipped twice, around a single
 * stretch of failures, may have been broken and mended. */
size_t trend_column(const struct ranked_test *test)
{
    if (test->trend == TREND_SLOWER)
        return test->slowdown.since;
    if (test->trend != TREND_FLAKY)
        return test->trend == TREND_STEADY ? NOT_FOUND : test->since;
    const bool may_be_mended =
        test->flips == 2 && test->failures > 1 && !test->flaky_passes && !test->differs_on_commit;
    return (test->failing || test->outdated ? test->since < test->until : may_be_mended) ? test->since : NOT_FOUND;
}

const char *phrase_trend(struct buffer *scratch, const struct tg_history *history, const struct ranked_test *test,
                         const char *noun)
{
    const size_t column = trend_column(test);
    if (column == NOT_FOUND)
        return test->trend == TREND_FLAKY ? "flaky" : "";
    const bool is_range = test->outdated && test->since < test->until;
    scratch->length = 0;
    if (test->trend == TREND_FLAKY)
        buffer_add_text(scratch, test->failing || test->outdated ? "flaky, " : "flaky, or ");
    if (test->trend == TREND_SLOWER)
        buffer_add_text(scratch, "slower since ");
    else if (test->outdated)
        buffer_add_text(scratch, is_range ? "failed from " : "last failed in ");
    else
        buffer_add_text(scratch, test->failing ? "broken since " : "fixed in ");
    add_step(scratch, history, column, noun);
    if (is_range) {
        buffer_add_text(scratch, " to ");
        add_step(scratch, history, test->until, noun);
    }
    if (test->trend == TREND_SLOWER) {
        struct buffer seconds = {0};
        buffer_format(scratch, ": %s to ", phrase_seconds(&seconds, test->slowdown.before));
        buffer_add_text(scratch, phrase_seconds(&seconds, test->slowdown.after));
        buffer_free(&seconds);
    }
    buffer_add_text(scratch, test->failing && !column ? " or earlier" : "");
    return buffer_text(scratch);
}

const char *column_ending_name(enum column_ending ending)
{
    static const char *const names[] = {[COLUMN_DIED] = "died",
                                        [COLUMN_FAILED] = "failed",
                                        [COLUMN_UNKNOWN] = "unknown",
                                        [COLUMN_EMPTY] = "no test run"};
    return names[ending];
}

const char *history_tally(struct buffer *scratch, const struct ranking *ranking)
{
    const struct tg_history *history = ranking->history;
    scratch->length = 0;
    buffer_format(scratch, "%zu test%s in ", history->track_count, plural(history->track_count));
    if (history->column_count < history->logs)
        buffer_format(scratch, "%zu step%s", history->column_count, plural(history->column_count));
    else
        buffer_format(scratch, "%zu run%s", history->runs, plural(history->runs));
    buffer_format(scratch, " of %zu log%s: %zu flaky, %zu failing", history->logs, plural(history->logs),
                  ranking->flaky, ranking->failing);
    if (ranking->slower)
        buffer_format(scratch, ", %zu slower", ranking->slower);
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
