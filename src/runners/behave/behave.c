/* behave, of which only the closing lines are read. Its tests are its scenarios. */
#include "assemble/counts.h"
#include "base/memory.h"
#include "runners/runner.h"

#define FAILURES "(?:0 failed(?!, \\d++ \\w*error)|(?<failed>\\d++ failed))"

static const struct shape shapes[] = {
    {"behave.features", SIGN_CLOSING_START, SHAPE_STANDS_ALONE,
     .pattern = "(?<!\\S)\\d++ features? passed, " FAILURES "(?:, \\d++ \\w++)++$"},
    {"behave.scenarios", SIGN_CLOSING_MORE, SHAPE_STANDS_ALONE,
     .pattern = "(?<!\\S)(?<counts>\\d++ scenarios? passed, " FAILURES "(?:, \\d++ \\w++)++)$"},
    {"behave.time", SIGN_CLOSING_END, .pattern = "^Took (?<minutes>\\d++)m(?:in )?(?<seconds>[\\d.]++)s$"},
};

static bool read_run(struct builder *builder)
{
    static const struct count_meaning meanings[] = {
        {"scenario passed", TG_PASSED}, {"scenarios passed", TG_PASSED}, {"failed", TG_FAILED},
        {"error", TG_ERRORED},          {"hook_error", TG_ERRORED},      {"cleanup_error", TG_ERRORED},
        {"skipped", TG_SKIPPED},        {"untested", TG_SKIPPED},        {NULL, TG_PASSED}};
    struct counts counts = counts_read(builder->assembly, builder->range, meanings);
    if (counts.word_count)
        counts.words[0].word = span_of("passed");
    return builder_read_counts_only(builder, counts);
}

const struct grammar behave_grammar = {
    "behave", {shapes, COUNT_OF(shapes)}, ACTIVITY_BUSY_ON_STDOUT, start_at_own_signs, read_run, traceback_explain};
