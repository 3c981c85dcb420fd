/* Its shapes, and a run from its header to its closing counts. */
#include "runners/sympy/sympy.h"

#include "assemble/counts.h"
#include "base/memory.h"
#include "runners/runner.h"

/* They are broken into lines where they do not fit. */
#define COUNTS "(?<counts>(?:\\d++ [a-z ]++,(?: |$))*+)(?:in (?<seconds>[\\d.]++) seconds ?=*+)?$"

const struct shape sympy_shapes[] = {
    /* A file that raises while it is loaded leaves an "E" before the name of the next. */
    [SYMPY_FILE] = {"sympy.file", SIGN_DOTS, SHAPE_IN_RUN | SHAPE_OPENS_RUN | SHAPE_BEFORE_OUTPUT | SHAPE_AFTER_OUTPUT,
                    .pattern = "(?:^E*(?=[a-z])|(?<![\\w./\\\\-]))(?<file>[\\w./\\\\-]+)\\.py\\[(?:\\d++\\](?: "
                               "|$)|(?<unloaded>\\?)\\].*+)"},
    [SYMPY_TEST] = {"sympy.test", SIGN_TEST_START, SHAPE_IN_RUN | SHAPE_BEFORE_OUTPUT,
                    .pattern = "^(?:test_[\\w.<>]*+|sympy\\.[\\w.<>]++)(?: (?!\\(\\w)|$)"},
    [SYMPY_LIST] = {"sympy.list", SIGN_PART, SHAPE_IN_RUN,
                    .pattern = "^___++ (?:slowest|unexpectedly fast|xpassed) tests _++$"},
    [SYMPY_RULE] = {"sympy.rule", SIGN_SECTION, SHAPE_IN_RUN, .pattern = "^_{20,}+$"},
    [SYMPY_SLOW] = {"sympy.slow", SIGN_NONE, SHAPE_IN_RUN,
                    .pattern = "^(?<name>\\S++) - Took (?<seconds>[\\d.]++) seconds$"},
    [SYMPY_XPASSED] = {"sympy.xpassed", SIGN_NONE, SHAPE_IN_RUN | SHAPE_WEAK,
                       .pattern = "^(?<file>\\S+\\.py: )(?<name>\\S++)$"},
    {"sympy.header", SIGN_HEADER, SHAPE_OPENS_RUN | SHAPE_AFTER_OUTPUT,
     .pattern = "(?<!=)=++ test process starts =++$"},
    {"sympy.counts", SIGN_CLOSING_START, SHAPE_NEEDS_HEADER | SHAPE_STANDS_ALONE,
     .pattern = "^=*+ ?tests finished: " COUNTS},
    {"sympy.more-counts", SIGN_CLOSING_MORE, .pattern = "^ ?(?=\\d++ [a-z]|in \\d)" COUNTS},
    {"sympy.failed", SIGN_CLOSING_END, SHAPE_STANDS_ALONE | SHAPE_FAILED, .pattern = "DO \\*NOT\\* COMMIT!$"},
    {"sympy.frame", SIGN_MAIN_FRAME, SHAPE_WEAK | SHAPE_AT_START_UP,
     .pattern = "^ *+File \".*bin/test\", line \\d++, in <module>$"},
};

struct span sympy_id(struct sympy *sympy, struct span file, struct span function)
{
    buffer_set(&sympy->id, file);
    buffer_add_text(&sympy->id, file.length ? "::" : "");
    buffer_add(&sympy->id, function);
    return buffer_span(&sympy->id);
}

size_t sympy_add_test(struct sympy *sympy, struct span id, size_t index)
{
    struct tg_test *test = builder_new_test(sympy->builder, &(struct test_name){.name = id}, index);
    /* A dotted name among node ids is a doctest's, and no path. */
    if (test && !span_contains(id, "::") && !span_ends(id, ".py"))
        test->file = NULL;
    return builder_add(sympy->builder, test);
}

static bool read_run(struct builder *builder)
{
    static const struct count_meaning meanings[] = {{"passed", TG_PASSED},
                                                    {"failed", TG_FAILED},
                                                    {"exceptions", TG_ERRORED},
                                                    {"skipped", TG_SKIPPED},
                                                    {"expected to fail", TG_XFAILED},
                                                    {"expected to fail but passed", TG_XPASSED},
                                                    {NULL, TG_PASSED}};
    const struct range *range = builder->range;
    struct sympy sympy = {builder, .file = NO_SPAN, .running = NOT_FOUND,
                          .death = {range->start, range->closing, .is_certain = true}};
    const size_t report = sympy_read_progress(&sympy);
    sympy_read_report(&sympy, report);
    const bool has_died = !range_has_closing(range) || sympy.death.interrupt.length;
    if (range_has_closing(range)) {
        struct counts counts = counts_read(builder->assembly, range, meanings);
        counts.has_failed |= counts_bad(&counts) > 0;
        builder_compare(builder, &counts, sympy.found, sympy.is_verbose);
        memset(sympy.death.dots, 0, sizeof sympy.death.dots);
    }
    if (has_died && sympy.running != NOT_FOUND && (report == range->closing || sympy.death.interrupt.length))
        death_blame(builder, &sympy.death, sympy.running, false);
    if (has_died)
        death_conclude(builder, &sympy.death);
    builder_list_files_first(builder);
    buffer_free(&sympy.id);
    return true;
}

const struct grammar sympy_grammar = {
    "sympy",      {sympy_shapes, COUNT_OF(sympy_shapes)}, ACTIVITY_BUSY_ON_STDOUT, start_at_own_signs, read_run,
    sympy_explain};
