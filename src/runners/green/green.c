/* green, of which only the closing lines are read. */
#include "assemble/counts.h"
#include "base/memory.h"
#include "runners/runner.h"

static const struct shape shapes[] = {
    {"green.total", SIGN_CLOSING_START,
     .pattern = "Ran (?<tests>\\d++) tests? in (?<seconds>[\\d.]++)s using \\d++ process(?:es)?$"},
    {"green.failed", SIGN_CLOSING_END, SHAPE_STANDS_ALONE | SHAPE_FAILED,
     .pattern = "(?<!\\S)FAILED \\((?<counts>(?:\\w++=\\d++, )*?passes=\\d++(?:, \\w++=\\d++)*+)\\)$"},
    {"green.outcome", SIGN_CLOSING_END,
     .pattern = "^(?:OK|(?<failed>FAILED|No Tests Found))(?: \\((?<counts>.*)\\))?$"},
};

static bool read_run(struct builder *builder)
{
    static const struct count_meaning meanings[] = {
        {"passes", TG_PASSED}, {"failures", TG_FAILED},           {"errors", TG_ERRORED},
        {"skips", TG_SKIPPED}, {"expected_failures", TG_XFAILED}, {"unexpected_successes", TG_XPASSED},
        {NULL, TG_PASSED}};
    return builder_read_counts_only(builder, counts_read(builder->assembly, builder->range, meanings));
}

const struct grammar green_grammar = {"green",  {shapes, COUNT_OF(shapes)}, ACTIVITY_BUSY_ON_STDOUT, start_at_own_signs,
                                      read_run, traceback_explain};
