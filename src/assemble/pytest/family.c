#include "assemble/pytest/family.h"

#include "runners/crash.h"

static size_t sections_due(const struct execution *execution, enum section_kind kind)
{
    const bool has_result = execution_confidence(execution);
    const enum tg_status status = execution_result(execution);
    switch (kind) {
    case SECTION_FAILURE:
        return execution_extra(execution)->failures + (has_result && status == TG_FAILED);
    case SECTION_ERROR:
        return execution_extra(execution)->errors + (has_result && status == TG_ERRORED);
    case SECTION_RETRY:
        return test_retry_count(execution->test);
    default:
        return has_result && !status_is_bad(status) && status != TG_SKIPPED;
    }
}

static void decide_statuses(struct open_run *run)
{
    for (size_t i = 0; i < run->execution_count; i++) {
        struct execution *execution = &run->executions[i];
        struct tg_test *test = execution->test;
        const struct execution_extra *extra = execution_extra(execution);
        enum tg_status status =
            status_worse(extra->subtests, execution_confidence(execution) ? execution_result(execution) : TG_PASSED);
        status = extra->errors ? status_worse(status, TG_ERRORED) : status;
        /* The message so far is the summary's if the test is marked bad, and a reason otherwise. */
        if ((status == TG_PASSED || status_is_bad(status) != status_is_bad(test->status)) &&
            (test->extra->message || test->extra->exception))
            test_edit(run->assembly->arena, test)->message = test_edit(run->assembly->arena, test)->exception = NULL;
        test->status = status;
        /* A summary of retries alone does not say how the test ended. */
        if (run->progress.style != STYLE_VERBOSE && !has_any_report(execution)) {
            execution->kind = EXECUTION_DROPPED;
        } else if (!has_any_report(execution)) {
            test->status = TG_ERRORED;
            test_set_message(run->assembly->arena, test, "the log shows no result for this test");
        }
    }
    pytest_complete_skips(run);
}

/* pytest names the next test as soon as it has torn one down, so a crash before then is this one's. */
static bool was_running(const struct open_run *run, const struct execution *execution)
{
    const enum confidence confidence = execution_confidence(execution);
    const struct span last_words = span_of(run->last_words);
    struct frame frame;
    if (is_coarse(run))
        return false;
    if (run->traits & TRAIT_PARALLEL)
        return confidence == CONFIDENCE_NONE && execution->kind != EXECUTION_COLLECTION;
    if (execution != open_run_current(run))
        return false;
    if (run->report_line || run->closing)
        return confidence < CONFIDENCE_WITHIN && (run->interrupt || !has_any_report(execution));
    return confidence < CONFIDENCE_ALONE || run->progress.ends_unsure ||
           (confidence < CONFIDENCE_CERTAIN && execution_extra(execution)->has_inner_run) ||
           (crash_cause(last_words).length &&
            crash_find_test(&run->assembly->patterns, last_words, run->parser->harness, &frame));
}

const struct family pytest_family = {
    pytest_take,  pytest_is_running,      pytest_end_progress, pytest_could_close, NULL,       pytest_apply_summary,
    sections_due, pytest_match_leftovers, decide_statuses,     pytest_compare,     was_running};
