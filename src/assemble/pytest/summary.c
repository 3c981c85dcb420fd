#include "assemble/attempts.h"
#include "assemble/pytest/family.h"

enum { LONGEST_DETAILS = 2048 };

static void apply_message(struct assembly *assembly, struct tg_test *test, const struct summary_line *line)
{
    if (!line->text || (!status_is_bad(line->status) && status_is_bad(test->status)))
        return;
    struct test_extra *extra = test_edit(assembly->arena, test);
    /* Without tracebacks, a test's further failures have no other place. */
    if (status_is_bad(test->status)) {
        buffer_set(&assembly->scratch, span_of(extra->details ? extra->details : extra->message));
        buffer_format(&assembly->scratch, "\n%s", line->text);
        if (assembly->scratch.length < LONGEST_DETAILS)
            extra->details = assembly_keep(assembly, buffer_span(&assembly->scratch));
        if (line->status != TG_FAILED || test->status != TG_ERRORED)
            return;
    }
    if (status_is_bad(line->status)) {
        test->status = line->status;
        extra->exception = line->exception;
    }
    extra->message = line->message;
}

static bool may_add_test(const struct open_run *run, const struct summary_line *line)
{
    if (line->traits & TRAIT_COLLECTION)
        return line->confidence == CONFIDENCE_CERTAIN || (line->confidence && !run->section_count);
    return line->confidence && (run->progress.style != STYLE_VERBOSE || !(run->traits & TRAIT_HEADER) ||
                                line->traits & (TRAIT_SETUP | TRAIT_TEARDOWN));
}

/* In a run without result lines, each line of the summary is the only sign of one report. */
static void count_report(struct open_run *run, struct execution *execution, const struct summary_line *line)
{
    if (line->traits & TRAIT_RETRY)
        attempts_start_next(run, execution, line->line);
    else if (line->traits & TRAIT_SUBTEST || (line->status != TG_ERRORED && execution_confidence(execution)))
        pytest_add_subtest(run, execution, line->status, line->line);
    else if (line->status == TG_ERRORED)
        pytest_add_error(run, execution, line->line);
    else
        execution_add_result(run->assembly->arena, execution, line->status, CONFIDENCE_CERTAIN, line->line);
    if (line->duration >= 0)
        test_set_duration(execution->test, line->duration);
}

static bool is_failed_subtest(const struct summary_line *line)
{
    return line->kind == EVENT_SUMMARY && line->traits & TRAIT_SUBTEST && line->status == TG_FAILED;
}

/* `lacks_subtests` if the progress lines show fewer failed subtests than the summary does. */
static void apply_line(struct open_run *run, const struct summary_line *line, bool lacks_subtests)
{
    const bool is_of_test = !(line->traits & (TRAIT_SUBTEST | TRAIT_RETRY));
    struct execution *execution = open_run_find(run, span_of(line->id));
    const bool is_run_again = execution && execution >= run->executions + run->from_progress && is_of_test &&
                              !may_end_teardown(line->status) && execution_confidence(execution);
    if (!execution || is_run_again) {
        execution = may_add_test(run, line) ? open_run_add_id(run, span_of(line->id), line->line) : NULL;
        if (!execution)
            return;
        execution->kind = line->traits & TRAIT_COLLECTION ? EXECUTION_COLLECTION : EXECUTION_TEST;
    }
    const struct execution_extra *extra = execution_extra(execution);
    const bool is_unseen_subtest = (extra->hides_subtests && line->traits & TRAIT_SUBTEST) ||
                                   (lacks_subtests && is_failed_subtest(line) && !extra->failures);
    if (is_unseen_subtest && execution < run->executions + run->from_progress)
        open_run_decide(run, line->line, RULE("pytest.subtest-only-in-summary"));
    if (execution >= run->executions + run->from_progress || is_unseen_subtest)
        count_report(run, execution, line);
    if (is_of_test && line->status == TG_FAILED)
        execution_edit(run->assembly->arena, execution)->is_summarised_as_failed = true;
    if (line->status == TG_ERRORED)
        execution_edit(run->assembly->arena, execution)->is_summarised_as_error = true;
    apply_message(run->assembly, execution->test, line);
}

/* The summary shows which of a test's status words was the runner's. */
static void correct_results(struct open_run *run)
{
    size_t listed[STATUS_COUNT] = {0};
    for (size_t i = 0; i < run->summary_count; i++)
        listed[run->summary[i].status] +=
            run->summary[i].kind == EVENT_SUMMARY && !(run->summary[i].traits & TRAIT_RETRY);
    for (size_t i = 0; i < run->execution_count; i++) {
        struct execution *execution = &run->executions[i];
        const struct execution_extra *extra = execution_extra(execution);
        const bool is_listed = extra->is_summarised_as_failed || (extra->is_summarised_as_error && !extra->errors);
        if (is_listed && execution_confidence(execution) < CONFIDENCE_CERTAIN) {
            execution_edit(run->assembly->arena, execution)->is_undecided =
                i < run->from_progress && !execution_confidence(execution);
            execution->bad = extra->is_summarised_as_failed ? TG_FAILED : TG_ERRORED;
            execution->bad_confidence = CONFIDENCE_CERTAIN;
            open_run_decide(run, execution->test->line, RULE("pytest.failure-confirmed-by-summary"));
        } else if (!is_listed && execution->good_confidence && execution->bad_confidence &&
                   execution->bad_confidence < CONFIDENCE_CERTAIN &&
                   listed[execution->bad] == run->closing->counts.statuses[execution->bad]) {
            execution->bad_confidence = CONFIDENCE_NONE;
            open_run_decide(run, execution->test->line, RULE("pytest.failure-denied-by-summary"));
        }
    }
}

bool pytest_add_listed_reason(struct open_run *run, struct span reason)
{
    struct summary_line *line = run->summary_count ? &run->summary[run->summary_count - 1] : NULL;
    if (!line || line->status != TG_XFAILED || line->text)
        return false;
    line->text = line->message = assembly_keep_line(run->assembly, reason);
    return true;
}

void pytest_apply_summary(struct open_run *run)
{
    run->from_progress = run->execution_count;
    if (is_coarse(run))
        pytest_refine_summary(run);
    size_t failed_subtests = 0;
    for (size_t i = 0; i < run->summary_count; i++)
        failed_subtests += is_failed_subtest(&run->summary[i]);
    for (size_t i = 0; i < run->summary_count; i++)
        if (run->summary[i].kind == EVENT_SUMMARY)
            apply_line(run, &run->summary[i], run->subtests[TG_FAILED] < failed_subtests);
    if (run->progress.style == STYLE_VERBOSE && run->closing)
        correct_results(run);
}
