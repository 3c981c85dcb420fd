/* ward, of which only the header and the closing lines are read. */
#include "assemble/counts.h"
#include "base/memory.h"
#include "runners/runner.h"

#define RULE "(?<![-\x80])(?:-|\xe2\x94\x80)++"
#define BAR "(?:\\||\xe2\x94\x82)"

static const struct shape shapes[] = {
    {"ward.header", SIGN_HEADER, SHAPE_OPENS_RUN, .pattern = RULE " Ward \\S++ \\| .*+"},
    {"ward.total", SIGN_CLOSING_START, SHAPE_NEEDS_HEADER,
     .pattern = BAR " ++(?<tests>\\d++)  Tests?(?: Encountered)? ++" BAR "$"},
    {"ward.counts", SIGN_CLOSING_MORE, .pattern = "^" BAR " ++(?<counts>\\d++  [A-Z].*?) ++\\([\\d.]++%\\).*+"},
    {"ward.outcome", SIGN_CLOSING_END, SHAPE_STANDS_ALONE | SHAPE_NEEDS_HEADER,
     .pattern = RULE
     " (?:SUCCESS|(?<failed>FAILED|ERROR|NO TESTS FOUND)) in (?<seconds>[\\d.]++) seconds (?:-|\xe2\x94\x80)++$"},
};

static bool read_run(struct builder *builder)
{
    static const struct count_meaning meanings[] = {
        {"Passes", TG_PASSED},    {"Failures", TG_FAILED},           {"Skips", TG_SKIPPED},
        {"Dry-runs", TG_SKIPPED}, {"Expected Failures", TG_XFAILED}, {"Unexpected Passes", TG_XPASSED},
        {NULL, TG_PASSED}};
    return builder_read_counts_only(builder, counts_read(builder->assembly, builder->range, meanings));
}

const struct grammar ward_grammar = {"ward",   {shapes, COUNT_OF(shapes)}, ACTIVITY_BUSY_ON_STDOUT, start_at_own_signs,
                                     read_run, traceback_explain};
