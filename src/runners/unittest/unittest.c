/* A run is read from its end: the closing lines say how many tests and failures there are, the report says which
 * failed, and only then is the progress read, in which any result may be a test's output. */
#include "runners/unittest/unittest.h"

#include "runners/unittest/dialects/dialects.h"

#include <stdlib.h>

/* Dots do not name the test that was running, but the dump of a crash does. A frame does not show the class. */
static void blame_test_in_dump(struct unittest *unittest)
{
    struct builder *builder = unittest->builder;
    struct frame frame;
    if (!death_find_test(builder, &unittest->death, &frame) || !frame.function.length)
        return;
    struct test_name name = {path_base(frame.file), frame.function};
    span_chop(&name.owner, ".py");
    const size_t index = builder_add(builder, builder_new_test(builder, &name, unittest->death.from));
    if (index != NOT_FOUND)
        death_blame(builder, &unittest->death, index, false);
}

/* Whether there is reason to believe that they are those of a run, which died among them. */
static bool read_last_dots(struct unittest *unittest)
{
    const struct range *range = unittest->range;
    struct death *death = &unittest->death;
    size_t last = NOT_FOUND;
    for (size_t i = range->start; i < unittest->report; i++) {
        const struct span dots = range_shape(range, i) == UNITTEST(DOTS) ? dots_leading(range_text(range, i)) : NO_SPAN;
        dots_count(dots, death->dots);
        last = dots.length ? i : last;
        death->dots_are_mixed |= dots.length && dots.length < span_trim_end(range_text(range, i)).length;
        range_mark(range, i, dots.length ? ROLE_DOTS : ROLE_OUTPUT, NULL);
    }
    if (unittest->report < range->end)
        return true;
    struct frame frame;
    const bool has_stack = death_find_test(unittest->builder, death, &frame);
    const bool show_failure = death->dots[TG_PASSED] && (death->dots[TG_FAILED] || death->dots[TG_ERRORED]);
    const bool are_clean = last != NOT_FOUND && dots_leading(range_text(range, last)).length ==
                                                    span_trim_end(range_text(range, last)).length;
    const bool is_cut = are_clean && range_line(range, last)->is_unfinished;
    death->dots_are_mixed |= has_stack;
    death->is_certain = is_cut;
    if (has_stack)
        blame_test_in_dump(unittest);
    return has_stack || (are_clean && death->dots[TG_PASSED] &&
                         (range->ending.kind == END_STOPPED ||
                          (range_line(range, last)->length > 1 && death_is_shown(unittest->builder, death)) ||
                          (show_failure && (is_cut || range->ending.kind == END_FAILED))));
}

/* For a run that lacks one of its closing lines, or both. */
static bool read_death(struct unittest *unittest, size_t named)
{
    struct builder *builder = unittest->builder;
    const struct range *range = unittest->range;
    struct death *death = &unittest->death;
    if ((unittest->is_absltest && absltest_is_googletest(range)) || (!named && !read_last_dots(unittest)))
        return false;
    if (unittest->report < range->end) {
        *death = (struct death){.from = range->end, .to = range->end};
    } else if (named && (unittest->last == LAST_IS_RUNNING ||
                         (unittest->last == LAST_MAY_BE_RUNNING &&
                          (range->ending.kind >= END_FAILED || death_is_shown(builder, death))))) {
        death_blame(builder, death, named - 1, unittest->last_has_failed);
    }
    death_conclude(builder, death);
    return named || builder->section_count || unittest->report == range->end || range_has_closing(range);
}

static bool read_run(struct builder *builder)
{
    struct range *range = builder->range;
    struct unittest unittest = {builder, range, unittest_counts(builder->assembly, range),
                                .death = {.from = range->start, .to = range->end}};
    unittest.has_outcome = range_has_closing(range) && line_sign(range_line(range, range->end - 1)) == SIGN_CLOSING_END;
    unittest.joins_failures = testtools_joins_failures(range, &unittest.counts);
    unittest_read_report(&unittest);
    unittest_mark_copies(&unittest);
    unittest_choose_tests(&unittest);
    unittest_read_progress(&unittest);
    const size_t named = builder->test_count;
    if (!named && unittest.report < range->end)
        builder_start_at(builder, builder->section_count        ? builder->sections[0].heading
                                  : range->closing < range->end ? range->closing
                                                                : unittest.report);
    unittest_conclude(&unittest);
    unittest_read_durations(&unittest);
    const bool is_run = (unittest.has_outcome && unittest.counts.tests != NOT_FOUND) || read_death(&unittest, named);
    free(unittest.headings);
    free(unittest.doubts);
    table_free(&unittest.waiting[0]);
    table_free(&unittest.waiting[1]);
    digests_free(&unittest.captured);
    return is_run;
}

static struct failure explain(struct patterns *patterns, struct span text, struct span file, struct span name)
{
    struct failure failure = traceback_explain(patterns, testtools_without_attachments(text), file, name);
    failure.is_in_test |= nose_is_in_test(text, name);
    return failure;
}

const struct grammar unittest_grammar = {
    "unittest", {unittest_shapes, UNITTEST_SHAPE_COUNT}, ACTIVITY_BUSY, unittest_find_start, read_run, explain};
