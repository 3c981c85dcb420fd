#include "exec/results.h"

#include "analysis/settle.h"
#include "analysis/verdict.h"
#include "base/memory.h"
#include "exec/copies.h"
#include "exec/rerun.h"
#include "exec/runner_command.h"

#include <stdlib.h>

static void forget_lines(struct tg_run *run)
{
    run->line = 0;
    if (run->failure)
        run->failure->line = 0;
    for (size_t t = 0; t < run->test_count; t++)
        for (struct tg_test *attempt = run->tests[t]; attempt; attempt = attempt->extra->retry)
            attempt->line = 0;
}

static void add_copy(struct tg_report *report, const struct tg_run *run, bool counts_passes)
{
    struct tg_run *copy = copy_run(run, counts_passes, &report->arena);
    if (!copy)
        return;
    forget_lines(copy);
    copy->number = report->runs.count + 1;
    run_list_add(&report->runs, copy);
}

static bool is_rerun_of(const struct joined_run *later, const struct recorded_run *first)
{
    const struct recorded_run *recorded = later->recorded ? later->recorded->repeats : NULL;
    while (recorded && recorded != first)
        recorded = recorded->repeats;
    return recorded;
}

/* The command runs all its runners again, also those that have nothing left to run. */
static bool is_idle(const struct tg_run *rerun)
{
    return !rerun->test_count && rerun->state == TG_VERIFIED && !rerun->declared_failure;
}

/* Reruns follow the run that they repeat. */
static void add_runs(struct tg_report *report, const struct joined_runs *runs, bool counts_passes)
{
    for (size_t i = 0; i < runs->count; i++) {
        const struct recorded_run *recorded = runs->items[i].recorded;
        if (recorded && recorded->repeats)
            continue;
        add_copy(report, runs->items[i].run, counts_passes);
        for (size_t later = i + 1; recorded && later < runs->count; later++)
            if (is_rerun_of(&runs->items[later], recorded) && !is_idle(runs->items[later].run))
                add_copy(report, runs->items[later].run, false);
    }
}

static void settle(struct tg_report *report, const tg_options *options)
{
    report_settle(&(struct reading){.options = options, .report = report});
}

/* On the runs from `first` on. */
static struct verdict verdict_from(const struct results *results, size_t first)
{
    struct verdict verdict = NO_VERDICT;
    tg_report *report = tg_report_new();
    for (size_t i = first; report && i < results->runs.count; i++)
        add_copy(report, results->runs.items[i].run, false);
    if (report) {
        settle(report, results->request->options);
        verdict = verdict_of_report(results->request->options, report);
        verdict.reason = verdict.log = verdict.doubt = NULL;
    }
    tg_report_free(report);
    return verdict;
}

static struct tg_run *own_run(struct assembly *assembly, const char *name, const char *note, const char *details)
{
    struct tg_run *run = run_new(assembly->arena, runner_named("testglean"), assembly->source, 0);
    struct tg_test *failure = run ? run_add_failure(assembly->arena, run, name, note) : NULL;
    if (failure)
        test_edit(assembly->arena, failure)->details = details;
    return run;
}

static void mark_retries(struct joined_runs *runs, size_t first, bool has_exited_well, size_t attempt)
{
    for (size_t i = first; i < runs->count; i++) {
        const struct recorded_run *recorded = runs->items[i].recorded;
        struct tg_run *run = runs->items[i].run;
        run->is_rerun = recorded ? recorded->repeats != NULL : attempt > 0;
        run->is_retry |= run->is_rerun || (has_exited_well && i > 0);
    }
}

/* A failing status needs a failure in the report. Without the recorder a runner fails for known failures too, and a
 * script round it would have stopped there. */
static void explain_status(struct results *results, const struct child *child, size_t first)
{
    const struct verdict verdict = verdict_from(results, first);
    const bool is_killed = child->timed_out || child->state.signal || child_was_signalled(child);
    if (is_killed ? verdict.fault == FAULT_DIED : verdict.value == TG_VERDICT_FAILED)
        return;
    if (child->status == 1 && !is_killed && verdict.totals.excused && results->runs.count == first + 1 &&
        !results->runs.items[first].recorded && command_is_runner(results->request->command)) {
        results->status = 0;
        return;
    }
    struct assembly *assembly = results->recording->assembly;
    const char *const lines = output_tail_keep(results->recording->output, 1, assembly->arena);
    struct tg_run *run = own_run(assembly, "failed command", arena_text(assembly->arena, span_of(child->reason)),
                                 assembly_keep(assembly, span_of(lines)));
    joined_runs_add(&results->runs, (struct joined_run){run, NULL});
}

void results_add_attempt(struct results *results, const struct child *child, struct text *text)
{
    struct recording *recording = results->recording;
    struct assembly *assembly = recording->assembly;
    const size_t attempt = recording->attempt;
    const size_t first = results->runs.count;
    const char *const reason = *child->reason ? child->reason : NULL;
    recording_end_attempt(recording);
    tg_report *read = text_finish(text, reason);
    recording->attempt++;
    const struct command_end end = {.reason = reason ? arena_text(assembly->arena, span_of(reason)) : NULL,
                                    .time = child->stop_time};
    join(&results->runs, recording, attempt, read, &end, assembly);
    mark_retries(&results->runs, first, !reason, attempt);
    results->status = child->status;
    if (child->status)
        explain_status(results, child, first);
    results->first_bad_status = results->first_bad_status ? results->first_bad_status : results->status;
    if (text->error)
        joined_runs_add(&results->runs,
                        (struct joined_run){own_run(assembly, "unreadable input", text->error, NULL), NULL});
    results->has_error |= text->error != NULL;
    if (read && results->texts)
        tg_report_merge(results->texts, read);
    else if (read)
        results->texts = read;
}

bool results_need_rerun(const struct results *results, const struct child *child)
{
    bool is_needed = false;
    bool has_unrecorded_failure = false;
    for (size_t i = 0; i < results->runs.count; i++) {
        const struct joined_run *joined = &results->runs.items[i];
        const struct recorded_run *recorded = joined->recorded;
        if (!recorded)
            has_unrecorded_failure |= verdict_of_run(results->request->options, joined->run).totals.red > 0;
        if (!recorded || recorded->attempt + 1 != results->recording->attempt)
            continue;
        if (recorded->death.is_wanted && !child->timed_out)
            return false;
        is_needed |= !joined->run->is_ignored && rerun_is_needed(recorded, results->request->options);
    }
    if (child_was_signalled(child) || verdict_from(results, 0).value != TG_VERDICT_FAILED)
        return false;
    if (!is_needed && has_unrecorded_failure)
        diagnose(results->request->options, TG_SEVERITY_WARNING, NULL, 0,
                 "--rerun cannot select tests in a run that the recorder did not reach");
    return is_needed;
}

bool results_have_death(const struct results *results)
{
    bool has_death = false;
    for (size_t i = 0; i < results->runs.count; i++)
        has_death |= results->runs.items[i].run->state == TG_INCOMPLETE;
    return has_death;
}

size_t results_test_count(const struct results *results)
{
    size_t count = 0;
    for (const struct notes_file *file = results->recording->files; file; file = file->next)
        count += file->recorded.run.test_count;
    return count;
}

static void add_from_texts(struct tg_report *report, const struct tg_report *texts)
{
    for (const struct env_result *result = texts->env_results; result; result = result->next)
        report_add_env_result(report, span_of(result->env), result->outcome);
    for (const struct explained_lines *block = texts->explanation; block; block = block->next) {
        struct explained_lines *copy = arena_new(&report->arena, 1, sizeof *copy);
        if (!copy)
            return;
        *copy = *block;
        copy->next = NULL;
        *(report->explanation ? &report->last_explained->next : &report->explanation) = copy;
        report->last_explained = copy;
    }
}

static tg_report *unless_short_of_memory(tg_report *report, size_t earlier_failures)
{
    if (memory_failures() == earlier_failures)
        return report;
    tg_report_free(report);
    return NULL;
}

tg_report *results_report(const struct results *results)
{
    tg_report *report = tg_report_new();
    if (!report)
        return NULL;
    add_runs(report, &results->runs, false);
    if (results->texts)
        add_from_texts(report, results->texts);
    if (!report->runs.count)
        report_add_empty_log(report, results->recording->assembly->source);
    settle(report, results->request->options);
    /* Whatever was lost for lack of memory, at any time, may have been a failure. */
    return unless_short_of_memory(report, 0);
}

tg_report *results_interim_report(const struct results *results, const struct text *text, bool counts_passes)
{
    const size_t failures = memory_failures();
    const struct recording *recording = results->recording;
    tg_report *report = tg_report_new();
    if (!report)
        return NULL;
    struct reading reading = {
        .options = results->request->options, .source = recording->assembly->source, .report = report};
    struct assembly assembly = assembly_new(&reading);
    tg_report *read = text ? text_so_far(text) : NULL;
    struct joined_runs runs = {0};
    for (size_t i = 0; i < results->runs.count; i++)
        joined_runs_add(&runs, results->runs.items[i]);
    join(&runs, recording, recording->attempt, read, &(struct command_end){.is_running = true}, &assembly);
    mark_retries(&runs, results->runs.count, false, recording->attempt);
    add_runs(report, &runs, counts_passes);
    settle(report, reading.options);
    if (verdict_of_report(reading.options, report).fault != FAULT_DIED) {
        const struct tg_run *run = own_run(&assembly, "unfinished command", NOT_ENDED, NULL);
        if (run)
            add_copy(report, run, false);
    }
    if (read)
        arena_adopt(&report->arena, &read->arena);
    tg_report_free(read);
    free(runs.items);
    assembly_free(&assembly);
    return unless_short_of_memory(report, failures);
}

void results_free(struct results *results)
{
    free(results->runs.items);
    tg_report_free(results->texts);
}
