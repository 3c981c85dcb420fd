/* Closing lines may be those of a later run: one that a test printed, or one that followed this run's death. Its tests
 * have been taken for this run's so far. */
#include "assemble/sections.h"
#include "assemble/unittest/family.h"

static bool has_section(const struct open_run *run, const struct execution *execution)
{
    for (size_t i = 0; i < run->section_count; i++)
        if (run->sections[i].test && strcmp(run->sections[i].test->id, execution->test->id) == 0)
            return true;
    return false;
}

static bool may_be_printing(const struct open_run *run, size_t index)
{
    const struct execution *execution = &run->executions[index];
    return execution->kind != EXECUTION_DOUBTFUL && execution_confidence(execution) < CONFIDENCE_AT_END &&
           !execution_extra(execution)->is_retried && !has_section(run, execution);
}

/* The run's own report repeats the output that was copied, so counts that come before any such section are part of
 * the copy. */
static bool is_in_copy(const struct open_run *run, const struct counts *counts)
{
    const struct execution *execution = run->progress.copy_end ? &run->executions[run->progress.copy_end - 1] : NULL;
    return execution && !sections_have_output(run) && !has_section(run, execution) &&
           (run->progress.tests > counts->tests || execution->good_confidence != CONFIDENCE_ALONE);
}

static bool follows_its_dots(const struct open_run *run, const struct counts *counts)
{
    const size_t *dots = run->dots.statuses;
    return run->dots.line && dots_total(&run->dots) == counts->tests &&
           dots[TG_FAILED] == counts->statuses[TG_FAILED] && dots[TG_ERRORED] == counts->statuses[TG_ERRORED] &&
           !execution_extra(open_run_current(run))->has_output_copy;
}

static size_t decide(struct open_run *run, const struct counts *counts, size_t start, const char *rule)
{
    open_run_decide(run, counts->line, rule);
    return start;
}

size_t unittest_later_run_start(struct open_run *run, const struct counts *counts)
{
    const size_t count = run->execution_count;
    const size_t tests = run->progress.tests;
    const size_t split_at = run->progress.split_at;
    if (run->progress.named == NOT_FOUND || run->executions[run->progress.named].kind == EXECUTION_DOUBTFUL ||
        counts->tests == NOT_FOUND)
        return 0;
    if (is_in_copy(run, counts))
        return decide(run, counts, run->progress.copy_end, RULE("later-run.in-copied-output"));
    if (follows_its_dots(run, counts))
        return decide(run, counts, count, RULE("later-run.has-its-own-dots"));
    const bool may_end_here = tests == counts->tests && has_result(&run->executions[count - 1]);
    if (!may_end_here && may_be_printing(run, count - 1) &&
        (tests != counts->tests + split_at || split_at == count || !split_at))
        return decide(run, counts, count, RULE("later-run.within-last-test"));
    if (tests <= counts->tests)
        return 0;

    size_t start = count;
    for (size_t wanted = counts->tests; wanted;)
        wanted -= is_counted(&run->executions[--start]);
    while (run->executions[start - 1].kind == EXECUTION_FIXTURE ||
           run->executions[start - 1].kind == EXECUTION_DOUBTFUL)
        start--;
    /* A result after a whole inner run may be a stray one. */
    const bool may_be_unfinished =
        may_be_printing(run, start - 1) || execution_extra(&run->executions[start - 1])->has_inner_run;
    if (may_be_unfinished && !unittest_printed_names_after(run, start - 1, tests - counts->tests))
        return decide(run, counts, start, RULE("later-run.after-unfinished-test"));
    return split_at ? decide(run, counts, split_at, RULE("later-run.after-earlier-one")) : 0;
}
