/* Runners that print one result for each test, name a test by its id wherever they name it, and count tests. */
#include "assemble/events.h"
#include "assemble/failures.h"
#include "assemble/family.h"

static bool is_running(const struct open_run *run)
{
    return open_run_current(run) && execution_confidence(open_run_current(run)) < CONFIDENCE_ALONE;
}

static void end_progress(struct open_run *run)
{
    const struct span text = clip_take(&run->progress.output);
    run->last_words = arena_text_or_null(run->assembly->arena, text);
    if (open_run_current(run))
        open_run_keep_output(run, open_run_current(run), text);
}

static bool start_test(struct open_run *run, const struct event *event, const struct moment *moment)
{
    open_run_open(run, event_line(event, moment), moment);
    if (open_run_current(run))
        open_run_keep_output(run, open_run_current(run), clip_take(&run->progress.output));
    clip_clear(&run->progress.output);
    if (!open_run_add(run, &event->test, event_line(event, moment), run->assembly->arena))
        return false;
    run->progress.style = STYLE_VERBOSE;
    run->progress.current = run->progress.named = run->execution_count - 1;
    run->clock.mark = line_begun(moment->line, moment->previous_time);
    return true;
}

static bool take(struct open_run *run, const struct event *event, const struct moment *moment)
{
    struct execution *execution = open_run_current(run);
    switch (event->kind) {
    case EVENT_TEST_START:
        return start_test(run, event, moment);
    case EVENT_RESULT:
        if (!execution || !execution_add_result(run->assembly->arena, execution, event->status, event->confidence,
                                                event_line(event, moment)))
            return false;
        test_set_message(run->assembly->arena, execution->test, assembly_keep_line(run->assembly, event->text));
        if (event->has_duration)
            test_set_duration(execution->test, event->duration);
        run_clock_stop(&run->clock, execution->test, moment->line);
        return true;
    case EVENT_DOTS:
        run->progress.style = run->progress.style ? run->progress.style : STYLE_DOTS;
        open_run_add_dots(run, event, event_line(event, moment));
        return true;
    case EVENT_OUTPUT:
        clip_add_line(&run->progress.output, event->text);
        return true;
    default:
        return false;
    }
}

static bool could_close(const struct open_run *run, const struct counts *counts, bool has_refused_some)
{
    (void)run, (void)counts, (void)has_refused_some;
    return true;
}

static void choose_tests(struct open_run *run)
{
    run->from_progress = run->execution_count;
}

static size_t sections_due(const struct execution *execution, enum section_kind kind)
{
    return execution_confidence(execution) &&
           execution_result(execution) == (kind == SECTION_ERROR ? TG_ERRORED : TG_FAILED);
}

static void decide_statuses(struct open_run *run)
{
    for (size_t i = 0; i < run->execution_count; i++) {
        struct execution *execution = &run->executions[i];
        const struct execution_extra *extra = execution_extra(execution);
        execution->test->status = extra->has_section                ? extra->reported
                                  : execution_confidence(execution) ? execution_result(execution)
                                                                    : TG_ERRORED;
        if (!extra->has_section && !execution_confidence(execution))
            test_set_message(run->assembly->arena, execution->test, "the log shows no result for this test");
    }
}

static bool compare(struct open_run *run, struct tg_run *result, struct verification *verification)
{
    size_t found[STATUS_COUNT] = {0};
    for (size_t i = 0; i < run->execution_count; i++)
        found[run->executions[i].test->status]++;
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++) {
        const size_t declared = run->closing->counts.statuses[status];
        if (run->progress.style == STYLE_VERBOSE || found[status] > declared)
            verify_count(verification, status_name(status), declared, found[status]);
        else
            result->unnamed += declared - found[status];
    }
    return true;
}

static bool was_running(const struct open_run *run, const struct execution *execution)
{
    return execution == open_run_current(run) && is_running(run) && !run->report_line;
}

const struct family plain_family = {take,         is_running,   end_progress,         could_close,     NULL,
                                    choose_tests, sections_due, failures_match_by_id, decide_statuses, compare,
                                    was_running};
