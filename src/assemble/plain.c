/* Runners that name a test by its id wherever they name it, and whose closing lines count results by status.
 *
 * A later EVENT_RESULT replaces a less convincing one, and EVENT_SUBTEST is a further result of the same test. Within
 * a section, EVENT_RESULT corrects the section's status. A section may stand between two tests. */
#include "assemble/events.h"
#include "assemble/failures.h"
#include "assemble/family.h"
#include "assemble/sections.h"

static bool is_running(const struct open_run *run)
{
    return open_run_current(run) && execution_confidence(open_run_current(run)) < CONFIDENCE_ALONE;
}

static void end_progress(struct open_run *run)
{
    const struct span text = clip_take(&run->progress.output);
    if (open_run_current(run))
        open_run_keep_output(run, open_run_current(run), text);
    /* Sections between tests bring us here often, and only a death needs the words. */
    run->last_words =
        run->traits & TRAIT_PARALLEL && !is_running(run) ? NULL : arena_text_or_null(run->assembly->arena, text);
}

static void resume_progress(struct open_run *run)
{
    sections_end(run);
    run->phase = RUN_IN_PROGRESS;
    run->report_line = 0;
}

static bool start_test(struct open_run *run, const struct event *event, const struct moment *moment)
{
    const size_t line = event_line(event, moment);
    open_run_open(run, line, moment);
    resume_progress(run);
    const struct span output = clip_take(&run->progress.output);
    if (open_run_current(run))
        open_run_keep_output(run, open_run_current(run), output);
    struct execution *execution = open_run_add(run, &event->test, line, run->assembly->arena);
    if (!execution)
        return false;
    if (event->traits & TRAIT_COLLECTION)
        execution->kind = EXECUTION_COLLECTION;
    else
        run->progress.style = STYLE_VERBOSE;
    /* A dotted name among node ids is a doctest's, and no path. */
    if (execution->kind == EXECUTION_TEST && execution->test->name == execution->test->classname)
        execution->test->file = NULL;
    run->progress.current = run->progress.named = run->execution_count - 1;
    run->progress.last_line = line;
    run->clock.mark = line_begun(moment->line, moment->previous_time);
    return true;
}

static bool add_result(struct open_run *run, const struct event *event, const struct moment *moment)
{
    struct arena *arena = run->assembly->arena;
    struct execution *execution = open_run_current(run);
    if (!execution || event->confidence < execution_confidence(execution))
        return false;
    execution_add_result(arena, execution, event->status, event->confidence, event_line(event, moment));
    test_set_message(arena, execution->test, assembly_keep_line(run->assembly, event->text));
    if (event->has_duration)
        test_set_duration(execution->test, event->duration);
    run_clock_stop(&run->clock, execution->test, moment->line);
    return true;
}

static bool add_further_result(struct open_run *run, enum tg_status status)
{
    struct execution *execution = open_run_current(run);
    if (!execution)
        return false;
    resume_progress(run);
    struct execution_extra *extra = execution_edit(run->assembly->arena, execution);
    extra->subtests = status_worse(extra->subtests, status);
    extra->failures += status == TG_FAILED;
    extra->errors += status == TG_ERRORED;
    execution->has_subtests = true;
    run->subtests[status]++;
    return true;
}

static bool take(struct open_run *run, const struct event *event, const struct moment *moment)
{
    switch (event->kind) {
    case EVENT_TEST_START:
        return start_test(run, event, moment);
    case EVENT_RESULT:
        if (!run->section.place)
            return add_result(run, event, moment);
        run->sections[run->section_count - 1].status = event->status;
        return true;
    case EVENT_SUBTEST:
        return add_further_result(run, event->status);
    case EVENT_DURATION:
        if (open_run_current(run))
            test_set_duration(open_run_current(run)->test, event->duration);
        return true;
    case EVENT_DOTS:
        run->progress.style = run->progress.style ? run->progress.style : STYLE_DOTS;
        run->progress.last_line = event_line(event, moment);
        open_run_add_dots(run, event, event_line(event, moment));
        /* Dots that are surely the runner's leave no test's last words behind. */
        if (event->confidence >= CONFIDENCE_ALONE)
            clip_clear(&run->progress.output);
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

/* The report's lists give reasons, and name tests that dots did not. */
static void apply_summary(struct open_run *run, const struct summary_line *line)
{
    struct execution *execution = open_run_find(run, span_of(line->id));
    if (!execution && run->progress.style != STYLE_VERBOSE &&
        (execution = open_run_add_id(run, span_of(line->id), line->line)))
        execution_add_result(run->assembly->arena, execution, line->status, CONFIDENCE_ALONE, line->line);
    if (execution && line->message)
        test_set_message(run->assembly->arena, execution->test, line->message);
}

static void choose_tests(struct open_run *run)
{
    run->from_progress = run->execution_count;
    for (size_t i = 0; i < run->summary_count; i++)
        if (run->summary[i].kind == EVENT_SUMMARY)
            apply_summary(run, &run->summary[i]);
    for (size_t i = 0; i < run->section_count; i++) {
        struct section *section = &run->sections[i];
        /* The log ended before the section came to name its test. */
        if (!*section->key)
            section->test = NULL;
        else if (span_ends(span_of(section->key), ".py") && run->runner->collects)
            section->traits |= TRAIT_COLLECTION;
    }
}

static size_t sections_due(const struct execution *execution, enum section_kind kind)
{
    const bool is_bad = execution_confidence(execution) && status_is_bad(execution_result(execution));
    const struct execution_extra *extra = execution_extra(execution);
    return (size_t)is_bad + (kind == SECTION_ERROR ? extra->errors : extra->failures);
}

static void decide_statuses(struct open_run *run)
{
    for (size_t i = 0; i < run->execution_count; i++) {
        struct execution *execution = &run->executions[i];
        const struct execution_extra *extra = execution_extra(execution);
        struct tg_test *test = execution->test;
        const bool has_result = execution_confidence(execution);
        test->status = has_result ? status_worse(execution_result(execution), extra->subtests) : TG_ERRORED;
        if (extra->has_section && (!status_is_bad(test->status) || execution_confidence(execution) < CONFIDENCE_ALONE))
            test->status = extra->reported;
        else if (!has_result)
            test_set_message(run->assembly->arena, test, "the log shows no result for this test");
    }
}

/* In a verbose run a section stands in for no lost result. Elsewhere each section is one result. */
static void count_results(const struct open_run *run, size_t found[STATUS_COUNT])
{
    const bool is_verbose = run->progress.style == STYLE_VERBOSE;
    memcpy(found, run->subtests, sizeof run->subtests);
    for (size_t i = 0; i < run->execution_count; i++) {
        const struct execution *execution = &run->executions[i];
        if (is_verbose ? execution_confidence(execution) || execution->kind == EXECUTION_COLLECTION
                       : !execution_extra(execution)->has_section)
            found[execution->has_subtests ? execution_result(execution) : execution->test->status]++;
    }
    for (size_t i = 0; !is_verbose && i < run->section_count; i++)
        found[run->sections[i].status] += run->sections[i].execution != NOT_FOUND;
}

static void move_count(size_t counts[STATUS_COUNT], enum tg_status from, enum tg_status to)
{
    counts[to] += counts[from];
    counts[from] = 0;
}

static bool compare(struct open_run *run, struct tg_run *result, struct verification *verification)
{
    const bool is_verbose = run->progress.style == STYLE_VERBOSE;
    size_t found[STATUS_COUNT];
    size_t declared[STATUS_COUNT];
    count_results(run, found);
    memcpy(declared, run->closing->counts.statuses, sizeof declared);
    if (run->traits & TRAIT_COARSE_RESULTS)
        move_count(declared, TG_XPASSED, TG_FAILED);
    if (run->traits & TRAIT_COARSE_RESULTS && is_verbose)
        move_count(declared, TG_XFAILED, TG_PASSED);
    if (is_verbose && run->closing->counts.tests != NOT_FOUND)
        verify_count(verification, "tests", run->closing->counts.tests, run->from_progress);

    result->unnamed_groups =
        is_verbose ? NULL : arena_new(run->assembly->arena, STATUS_COUNT, sizeof *result->unnamed_groups);
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++) {
        if (is_verbose || found[status] >= declared[status]) {
            verify_count(verification, status_name(status), declared[status], found[status]);
        } else if (result->unnamed_groups) {
            result->unnamed += declared[status] - found[status];
            result->unnamed_groups[result->unnamed_group_count++] =
                (struct unnamed_tests){NULL, declared[status] - found[status], status};
        }
    }
    return true;
}

static bool was_running(const struct open_run *run, const struct execution *execution)
{
    if (run->traits & TRAIT_PARALLEL)
        return !execution_confidence(execution) && !execution_extra(execution)->has_section;
    return execution == open_run_current(run) && is_running(run) && (!run->report_line || run->interrupt);
}

const struct family plain_family = {take,         is_running,   end_progress,         could_close,     NULL,
                                    choose_tests, sections_due, failures_match_by_id, decide_statuses, compare,
                                    was_running};
