#include "assemble/finish.h"

#include "assemble/attempts.h"
#include "assemble/counts.h"
#include "assemble/events.h"
#include "assemble/failures.h"
#include "assemble/family.h"
#include "assemble/names.h"
#include "assemble/sections.h"

void ended_runs_add(struct ended_runs *list, struct ended_run *run)
{
    if (!run)
        return;
    run->next = NULL;
    *(list->first ? &list->last->next : &list->first) = run;
    list->last = run;
}

/* A test's time is that of its phases together. One that was rerun is listed again for each attempt. */
static void apply_durations(struct open_run *run)
{
    for (size_t i = 0; i < run->summary_count; i++) {
        const struct summary_line *line = &run->summary[i];
        struct execution *execution = line->kind == EVENT_DURATION ? open_run_find(run, span_of(line->id)) : NULL;
        if (!execution)
            continue;
        struct execution_extra *extra = execution_edit(run->assembly->arena, execution);
        const unsigned phase = 1U << line->count;
        if (extra->timed_phases & phase ||
            (execution->test->duration_source == DURATION_RUNNER && !extra->timed_phases))
            continue;
        test_set_duration(execution->test, (extra->timed_phases ? execution->test->duration : 0) + line->duration);
        extra->timed_phases |= phase;
    }
}

static void list_test(struct open_run *run, struct tg_run *result, struct execution *execution)
{
    if (execution->is_listed || execution->kind == EXECUTION_DROPPED)
        return;
    execution->is_listed = true;
    struct tg_test *test = execution->test;
    struct assembly *assembly = run->assembly;
    const enum capture capture = assembly->options->capture;
    if (run->runner->id_style == ID_DOTTED)
        test_set_classname(assembly, test, run->name, run->runner->name);
    for (struct tg_test *attempt = test; attempt; attempt = attempt->extra->retry)
        if (attempt->extra->output &&
            (capture == CAPTURE_NONE || (capture == CAPTURE_FAILED && !test_is_red(result, attempt))))
            test_edit(assembly->arena, attempt)->output = NULL;
    result->tests[result->test_count++] = test;
}

/* Files that could not be collected come first, as they did in time. Tests that only a heading names with their id
 * come last, in the order of those headings. */
static bool list_tests(struct open_run *run, struct tg_run *result)
{
    result->tests = arena_new(run->assembly->arena, run->execution_count + 1, sizeof(struct tg_test *));
    if (!result->tests)
        return false;
    const size_t in_order = run->parser->title_of ? run->execution_count : run->from_progress;
    for (size_t i = 0; i < run->execution_count; i++)
        if (run->executions[i].kind == EXECUTION_COLLECTION)
            list_test(run, result, &run->executions[i]);
    for (size_t i = 0; i < in_order; i++)
        list_test(run, result, &run->executions[i]);
    for (size_t i = 0; i < run->section_count; i++)
        if (run->sections[i].execution != NOT_FOUND)
            list_test(run, result, &run->executions[run->sections[i].execution]);
    for (size_t i = in_order; i < run->execution_count; i++)
        list_test(run, result, &run->executions[i]);
    return true;
}

static void add_failure(struct open_run *run, struct tg_run *result)
{
    struct assembly *assembly = run->assembly;
    const char *const earlier_note = run->never_started ? NULL : result->note;
    struct tg_test *failure =
        run_add_failure(assembly->arena, result, run->never_started ? "run never started" : "failed run", run->failure);
    if (!failure)
        return;
    failure->line = run->failure_line;
    const struct span text = clip_take(&run->failure_text);
    if (span_trim(text).length && run->never_started) {
        failure_explain(run, failure, text);
        test_edit(assembly->arena, failure)->details = assembly_keep(assembly, text);
    }
    const char *const exception = failure->extra->exception;
    if (!exception)
        test_set_message(assembly->arena, failure, run->failure);
    result->note =
        assembly_sentence(assembly, "%s%s%s%s%s%.*s%s%.*s", earlier_note ? earlier_note : "", earlier_note ? "; " : "",
                          run->never_started ? "no test could run: " : "", run->failure, exception ? ": " : "",
                          REASON_ARGUMENTS(span_of(exception)), exception && failure->extra->message ? ": " : "",
                          REASON_ARGUMENTS(span_of(exception ? failure->extra->message : NULL)));
    if (run->never_started && !run->closing)
        result->state = TG_INCOMPLETE;
}

static bool amounts_to_a_run(const struct open_run *run)
{
    for (size_t i = 0; i < run->execution_count; i++)
        if (run->executions[i].kind != EXECUTION_DROPPED &&
            (run->runner->id_style == ID_DOTTED || execution_confidence(&run->executions[i]) ||
             run->executions[i].extra || run->executions[i].has_subtests))
            return true;
    return run->traits & TRAIT_HEADER || run->closing || run->interrupt || run->failure ||
           run->progress.style == STYLE_DOTS;
}

static struct ended_run *ended_run_new(struct assembly *assembly, const struct runner *runner, size_t line)
{
    struct ended_run *ended = arena_new(assembly->arena, 1, sizeof *ended);
    if (ended)
        *ended = (struct ended_run){
            .run = run_new(assembly->arena, runner, assembly->source, line), .alive_line = line, .host = NOT_FOUND};
    return ended && ended->run ? ended : NULL;
}

struct ended_run *open_run_finish(struct open_run *run)
{
    sections_end(run);
    if (run->phase != RUN_IN_REPORT)
        run->family->end_progress(run);
    run->family->choose_tests(run);
    failures_match(run);
    apply_durations(run);
    run->family->decide_statuses(run);
    failures_attach(run);
    struct ended_run *ended = amounts_to_a_run(run) ? ended_run_new(run->assembly, run->runner, run->line) : NULL;
    if (!ended)
        return NULL;
    struct tg_run *result = ended->run;
    result->name = run->name;
    result->env = run->env;
    result->stopped_early = run->is_stopped;
    counts_conclude(run, result);
    attempts_join(run);
    if (!list_tests(run, result))
        return NULL;
    counts_group_unnamed(run, result);
    run_clock_check(&run->clock, result, run->assembly->options->live);
    if (run->failure)
        add_failure(run, result);
    ended->report_line = run->report_line;
    ended->closing_line = run->closing ? run->closing->last_line : 0;
    ended->alive_line = ended->closing_line > run->alive_line ? ended->closing_line : run->alive_line;
    ended->doubt_line = run->progress.first_bad_line;
    for (size_t i = 0; !ended->doubt_line && i < run->section_count; i++)
        if (status_is_bad(run->sections[i].status) && run->sections[i].kind != SECTION_RETRY)
            ended->doubt_line = run->sections[i].line;
    if (run->assembly->explanation)
        ended->notes = notes_resolve(run, result);
    return ended;
}

struct ended_run *ended_run_of_failure(struct assembly *assembly, const char *runner, size_t line, const char *name,
                                       const char *note)
{
    struct ended_run *ended = ended_run_new(assembly, runner_named(runner), line);
    return ended && run_add_failure(assembly->arena, ended->run, name, note) ? ended : NULL;
}
