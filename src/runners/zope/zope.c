/* zope.testrunner, of which only the header and the closing line of each layer are read. */
#include "assemble/counts.h"
#include "base/memory.h"
#include "runners/runner.h"

#define COUNTS                                                                                                         \
    "(?=0 failures(?:,| and) 0 |(?<failed>.))(?<counts>\\d++ failures(?:,| and) \\d++ errors(?:(?:,| and) \\d++ "      \
    "skipped)?) in "                                                                                                   \
    "(?:(?<minutes>\\d++) minutes )?(?<seconds>[\\d.]++) seconds\\.$"

enum { LAYER, LAYER_COUNTS, TOTAL };

static const struct shape shapes[] = {
    [LAYER] = {"zope.layer", SIGN_HEADER, SHAPE_OPENS_RUN, .pattern = "Running \\w*+(?:\\.\\w++)++ tests:$"},
    [LAYER_COUNTS] = {"zope.counts", SIGN_CLOSING, SHAPE_NEEDS_HEADER,
                      .pattern = " {0,2}+Ran (?<tests>\\d++) tests with " COUNTS},
    [TOTAL] = {"zope.total", SIGN_CLOSING, .pattern = "Total: (?<tests>\\d++) tests, " COUNTS},
};

/* The total repeats the layers before it, but can count an error that none of them did, as in a layer's teardown. */
static bool read_total(struct builder *builder, const struct counts *counts)
{
    const struct run_list *runs = &builder->assembly->reading->report->runs;
    size_t layers = 0;
    bool has_failed = false;
    for (size_t tests = 0; tests < counts->tests && layers < runs->count &&
                           runs->items[runs->count - 1 - layers]->runner == builder->run->runner;
         layers++) {
        tests += runs->items[runs->count - 1 - layers]->unnamed + !runs->items[runs->count - 1 - layers]->unnamed;
        has_failed |= tg_run_failed(runs->items[runs->count - 1 - layers]);
    }
    if (!layers)
        return builder_read_counts_only(builder, *counts);
    if (has_failed || !counts->has_failed)
        return false;
    run_fail(builder->assembly, builder->run, builder->run->line,
             span_trim(range_text(builder->range, builder->range->closing)));
    return true;
}

static bool read_run(struct builder *builder)
{
    static const struct count_meaning meanings[] = {
        {"failures", TG_FAILED}, {"errors", TG_ERRORED}, {"skipped", TG_SKIPPED}, {NULL, TG_PASSED}};
    const struct range *range = builder->range;
    struct counts counts = counts_read(builder->assembly, range, meanings);
    counts_pass_the_rest(&counts);
    if (range_has_closing(range) && range_shape(range, range->closing) == &shapes[TOTAL])
        return read_total(builder, &counts);
    return builder_read_counts_only(builder, counts);
}

static struct run_start find_start(struct assembly *assembly, const struct signs *before, const struct range *range)
{
    (void)assembly, (void)before;
    return (struct run_start){range->closing, true};
}

const struct grammar zope_grammar = {"zope.testrunner", {shapes, COUNT_OF(shapes)}, ACTIVITY_BUSY_ON_STDOUT, find_start,
                                     read_run,          traceback_explain};
