#include "assemble/attempts.h"
#include "assemble/events.h"
#include "assemble/pytest/family.h"
#include "assemble/sections.h"

static bool is_parallel(const struct open_run *run)
{
    return run->traits & TRAIT_PARALLEL;
}

bool pytest_is_running(const struct open_run *run)
{
    return open_run_current(run) && execution_confidence(open_run_current(run)) < CONFIDENCE_ALONE;
}

static void end_test(struct open_run *run)
{
    if (open_run_current(run) && !is_parallel(run) && run->progress.output.kept.length)
        open_run_keep_output(run, open_run_current(run), clip_take(&run->progress.output));
}

void pytest_end_progress(struct open_run *run)
{
    run->last_words = arena_text_or_null(run->assembly->arena, clip_take(&run->progress.output));
    clip_add(&run->progress.output, span_of(run->last_words));
    end_test(run);
}

void pytest_add_subtest(struct open_run *run, struct execution *execution, enum tg_status status, size_t line)
{
    struct execution_extra *extra = execution_edit(run->assembly->arena, execution);
    run->subtests[status]++;
    execution->has_subtests = true;
    extra->subtests = status_worse(extra->subtests, status);
    extra->failures += status == TG_FAILED;
    extra->failure_line = extra->failure_line ? extra->failure_line : line;
}

void pytest_add_error(struct open_run *run, struct execution *execution, size_t line)
{
    struct execution_extra *extra = execution_edit(run->assembly->arena, execution);
    extra->errors++;
    extra->error_line = extra->error_line ? extra->error_line : line;
}

/* Whether a line with this execution's id tells more of it. */
static bool continues(const struct execution *execution, const struct event *result)
{
    if (execution_confidence(execution) < CONFIDENCE_ALONE)
        return true;
    return result && result->confidence &&
           (may_end_teardown(result->status) || result->kind != EVENT_RESULT || execution->has_subtests);
}

/* While tests run at once, each waits in its own duration for the stamp of its result. */
static void mark_start(struct open_run *run, struct execution *execution, const struct moment *moment)
{
    const double begun = line_begun(moment->line, moment->previous_time);
    if (is_parallel(run) && execution->test->duration_source == DURATION_NONE)
        execution->test->duration = begun;
    run->clock.mark = begun;
    execution->has_begun = true;
}

static bool start_test(struct open_run *run, const struct event *start, const struct moment *moment)
{
    struct progress *progress = &run->progress;
    struct execution *execution = is_parallel(run) ? open_run_find(run, start->test.name) : open_run_current(run);
    progress->is_continued =
        execution && span_is(start->test.name, execution->test->id) && continues(execution, start->result);
    if (!progress->is_continued) {
        end_test(run);
        if (execution && !is_parallel(run) && !has_any_report(execution) && progress->unanswered == NOT_FOUND)
            progress->unanswered = progress->current;
        execution = open_run_add(run, &start->test, moment->line->number, run->assembly->arena);
        if (!execution)
            return false;
    }
    if (is_parallel(run) || progress->current == NOT_FOUND)
        clip_clear(&progress->output);
    else if (execution->has_begun && !has_any_report(execution))
        execution_edit(run->assembly->arena, execution)->hides_subtests = true;
    if (!execution->has_begun)
        mark_start(run, execution, moment);
    progress->style = STYLE_VERBOSE;
    progress->current = progress->named = (size_t)(execution - run->executions);
    progress->last_line = moment->line->number;
    progress->ends_unsure = false;
    progress->is_result_named = start->result && start->result->confidence;
    return true;
}

static void set_duration(struct open_run *run, struct tg_test *test, const struct event *result,
                         const struct moment *moment)
{
    if (result->has_duration) {
        test_set_duration(test, (test->duration_source == DURATION_RUNNER ? test->duration : 0) + result->duration);
    } else if (!is_parallel(run)) {
        run_clock_stop(&run->clock, test, moment->line);
    } else if (test->duration_source == DURATION_NONE) {
        /* Each line is ended only when the next one starts. */
        const double begun = test->duration;
        test->duration = UNKNOWN_TIME;
        test_set_clock_time(test, begun, line_begun(moment->line, moment->previous_time));
    }
}

static void retry(struct open_run *run, struct execution *execution, size_t line)
{
    end_test(run);
    attempts_start_next(run, execution, line);
    const struct execution_extra earlier = *execution_extra(execution);
    *execution = (struct execution){execution->test, execution->extra, .kind = execution->kind};
    *execution_edit(run->assembly->arena, execution) = (struct execution_extra){
        .last_attempt = earlier.last_attempt, .errors = earlier.errors, .error_line = earlier.error_line};
    run->clock.stopping = NULL;
}

static void keep_reason(struct open_run *run, struct execution *execution, struct span reason)
{
    run->progress.takes_reason = true;
    if (reason.length)
        test_set_message(run->assembly->arena, execution->test, assembly_keep_line(run->assembly, reason));
}

static bool record(struct open_run *run, struct execution *execution, const struct event *result,
                   const struct moment *moment)
{
    struct progress *progress = &run->progress;
    const size_t line = moment->line->number;
    if (result->traits & TRAIT_MARKED) {
        progress->percent = result->percent;
        progress->first_percent = progress->first_percent == NOT_FOUND ? result->percent : progress->first_percent;
    }
    progress->ends_unsure = result->traits & TRAIT_CUT;
    if (result->kind == EVENT_SUBTEST) {
        pytest_add_subtest(run, execution, result->status, line);
        if (result->text.length && !execution->test->extra->message)
            keep_reason(run, execution, result->text);
        return true;
    }
    if (result->kind == EVENT_RESULT &&
        !execution_add_result(run->assembly->arena, execution, result->status, result->confidence, line))
        return false;
    set_duration(run, execution->test, result, moment);
    if (result->kind == EVENT_RETRY) {
        retry(run, execution, line);
    } else if (!status_is_bad(result->status) && !is_parallel(run)) {
        if (!execution->has_subtests)
            test_set_message(run->assembly->arena, execution->test, NULL);
        keep_reason(run, execution, result->text);
    }
    return true;
}

/* A second result for one test, while an earlier test has none: that one printed the lines in between. */
static void return_to_unanswered(struct open_run *run)
{
    struct progress *progress = &run->progress;
    for (size_t i = progress->unanswered + 1; i < run->execution_count; i++) {
        run->executions[i].kind = EXECUTION_DROPPED;
        open_run_decide(run, run->executions[i].test->line, RULE("pytest.id-printed-by-test"));
    }
    progress->current = progress->named = progress->unanswered;
    progress->unanswered = NOT_FOUND;
    clip_clear(&progress->output);
}

static bool add_result(struct open_run *run, const struct event *result, const struct moment *moment)
{
    struct progress *progress = &run->progress;
    struct execution *execution = open_run_current(run);
    progress->takes_reason = false;
    if (!execution)
        return false;
    const enum confidence confidence = execution_confidence(execution);
    const bool is_named = progress->is_result_named;
    progress->is_result_named = false;
    if (!is_named) {
        if (progress->unanswered != NOT_FOUND && result->confidence >= CONFIDENCE_AT_START &&
            confidence >= CONFIDENCE_ALONE)
            return_to_unanswered(run);
        else if (confidence == CONFIDENCE_CERTAIN)
            return false;
    } else if (progress->is_continued && result->status == TG_ERRORED && result->confidence >= CONFIDENCE_AT_START &&
               (confidence || execution->has_subtests)) {
        pytest_add_error(run, execution, moment->line->number);
        return true;
    } else if (progress->is_continued && confidence >= CONFIDENCE_ALONE && result->kind == EVENT_RESULT &&
               may_end_teardown(result->status)) {
        pytest_add_subtest(run, execution, result->status, moment->line->number);
        return true;
    }
    return record(run, open_run_current(run), result, moment);
}

static void add_dots(struct open_run *run, const struct event *dots, const struct moment *moment)
{
    run->progress.style = STYLE_DOTS;
    run->progress.percent = dots->traits & TRAIT_MARKED ? dots->percent : run->progress.percent;
    run->progress.last_line = event_line(dots, moment);
    open_run_add_dots(run, dots, run->progress.last_line);
    if (dots->confidence == CONFIDENCE_CERTAIN)
        clip_clear(&run->progress.output);
}

/* What was taken for the start of the report was a section among the progress lines. */
static void resume_progress(struct open_run *run)
{
    sections_end(run);
    run->phase = RUN_IN_PROGRESS;
    run->report_line = 0;
    run->last_words = NULL;
}

bool pytest_take(struct open_run *run, const struct event *event, const struct moment *moment)
{
    if (run->phase == RUN_IN_REPORT && (event->kind == EVENT_TEST_START || event->kind == EVENT_DOTS))
        resume_progress(run);
    switch (event->kind) {
    case EVENT_TEST_START:
        return start_test(run, event, moment);
    case EVENT_RESULT:
    case EVENT_SUBTEST:
    case EVENT_RETRY:
        return add_result(run, event, moment);
    case EVENT_REASON:
        if (run->phase == RUN_IN_REPORT)
            return pytest_add_listed_reason(run, event->text);
        if (run->progress.takes_reason)
            keep_reason(run, open_run_current(run), event->text);
        return true;
    case EVENT_DOTS:
        add_dots(run, event, moment);
        return true;
    case EVENT_OUTPUT:
        run->dots.are_mixed |= (event->traits & TRAIT_MIXED) != 0;
        clip_add_line(&run->progress.output, event->text);
        return true;
    default:
        return false;
    }
}
