#include "assemble/unittest/family.h"

#include "assemble/counts.h"
#include "assemble/failures.h"
#include "assemble/names.h"
#include "assemble/sections.h"
#include "runners/crash.h"

bool are_of_one_class(const struct execution *a, const struct execution *b)
{
    return span_equal(test_owner(a->test), test_owner(b->test));
}

size_t unittest_sections_counted(const struct open_run *run, const struct counts *counts)
{
    size_t count = sections_bad_count(run);
    /* Unexpected successes are listed last. */
    for (size_t i = run->section_count;
         counts->joins_failures && count < counts_bad(counts) && i-- > 0 && run->sections[i].status == TG_XPASSED;)
        count++;
    return count;
}

static bool is_running(const struct open_run *run)
{
    return run->phase != RUN_NOT_OPEN && open_run_current(run) && !has_result(open_run_current(run));
}

/* The report has a traceback for each failure that the counts promise. */
static bool could_close(const struct open_run *run, const struct counts *counts, bool has_refused_some)
{
    if (!counts->has_outcome)
        return !has_refused_some;
    const size_t sections = unittest_sections_counted(run, counts);
    return sections == counts_bad(counts) || (sections < counts_bad(counts) && !has_refused_some);
}

/* Before 3.11 a test whose subtests fail prints no result at all. */
static size_t sections_due(const struct execution *execution, enum section_kind kind)
{
    const struct execution_extra *extra = execution_extra(execution);
    if (extra->is_set_aside)
        return 0;
    if (execution->bad_confidence)
        return kind == SECTION_ERROR ? extra->errors : extra->failures;
    return execution->good_confidence < CONFIDENCE_ALONE;
}

/* A result amid other text may be the test's own output, so the last test needs a convincing one to have ended. */
static bool was_running(const struct open_run *run, const struct execution *execution)
{
    if (execution + 1 != run->executions + run->execution_count || run->report_line || run->closing)
        return false;
    const bool in_subtests = execution->has_subtests && (crash_cause(span_of(run->last_words)).length || run->killed);
    const bool is_unsure = execution->results == 1 && (execution_extra(execution)->has_inner_run ||
                                                       (execution->may_be_quoted && execution->last == TG_PASSED));
    return !has_convincing_result(execution) || in_subtests || is_unsure;
}

const struct family unittest_family = {unittest_take,
                                       is_running,
                                       unittest_end_progress,
                                       could_close,
                                       unittest_later_run_start,
                                       unittest_choose_tests,
                                       sections_due,
                                       failures_match_by_id,
                                       unittest_decide_statuses,
                                       unittest_compare,
                                       was_running};
