#include "cut/cutter.h"

#include "assemble/death.h"
#include "base/memory.h"
#include "runners/runner.h"

#include <stdlib.h>

bool cutter_open(struct cutter *cutter, struct reading *reading)
{
    const tg_options *options = reading->options;
    *cutter = (struct cutter){assembly_new(reading), .shapes = {grammars_filter(), &cutter->assembly.patterns}};
    cutter->env_pattern = options->env_pattern ? pattern_new(options->env_pattern, PATTERN_USER, NULL) : NULL;
    cutter->own_explanation = (struct explanation){cutter->assembly.arena, .source = cutter->assembly.source};
    cutter->explanation = options->explain ? &cutter->own_explanation : NULL;
    return cutter->shapes.filter;
}

void cutter_free(struct cutter *cutter)
{
    assembly_free(&cutter->assembly);
    pattern_free(cutter->env_pattern);
    free(cutter->own_explanation.blocks);
    audit_free(&cutter->audit);
    buffer_free(&cutter->failure.reason);
    buffer_free(&cutter->failure.traceback);
}

void cutter_ask_for_ending(struct cutter *cutter)
{
    const tg_options *options = cutter->assembly.options;
    const char *reason = NULL;
    const enum tg_ending ending =
        options->on_ending ? options->on_ending(options->ending_user, &reason) : TG_ENDING_UNKNOWN;
    if (ending == TG_ENDING_UNKNOWN)
        return;
    const char *const kept = assembly_keep_line(&cutter->assembly, span_of(reason));
    cutter->end = (struct stream_end){END_STOPPED, span_of(kept ? kept : "the command failed"), .line = 0};
    cutter->has_failed = ending == TG_ENDING_FAILED;
}

/* Until the log ends, a run's number is the order in which it was made. */
void cutter_add_run(struct cutter *cutter, struct tg_run *run)
{
    if (!run)
        return;
    run->number = ++cutter->runs_made;
    run_list_add(&cutter->assembly.reading->report->runs, run);
}

struct tg_run *cutter_new_failure(struct cutter *cutter, const char *runner, size_t line, const char *name,
                                  const char *note)
{
    struct assembly *assembly = &cutter->assembly;
    struct tg_run *run = run_new(assembly->arena, runner_named(runner), assembly->source, line);
    assembly->reading->tests_made++;
    return run && run_add_failure(assembly->arena, run, name, note) ? run : NULL;
}

void cutter_note_failure(struct cutter *cutter, struct span reason, size_t line)
{
    buffer_set(&cutter->failure.reason, span_head_utf8(span_trim(reason), 400));
    cutter->failure.line = line;
}

/* Runs end in any order when streams interleave; they are numbered by where they start. */
static int by_start(const void *left, const void *right)
{
    const struct tg_run *a = *(struct tg_run *const *)left;
    const struct tg_run *b = *(struct tg_run *const *)right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static void number_runs(struct cutter *cutter, struct run_list *runs)
{
    const struct explanation *explanation = &cutter->own_explanation;
    uint32_t *numbers = explanation->count ? memory_new(cutter->runs_made + 1, sizeof *numbers) : NULL;
    for (size_t i = 0; i < runs->count; i++) {
        if (numbers)
            numbers[runs->items[i]->number] = (uint32_t)i + 1;
        runs->items[i]->number = i + 1;
    }
    if (!numbers)
        return;
    for (size_t b = 0; b < explanation->count; b++)
        for (size_t i = 0; i < EXPLAINED_LINES; i++)
            explanation->blocks[b]->lines[i].run = numbers[explanation->blocks[b]->lines[i].run];
    cutter->assembly.reading->report->explanation = explanation->blocks[0];
    cutter->assembly.reading->report->last_explained = explanation->blocks[explanation->count - 1];
    free(numbers);
}

static void add_empty_log(struct cutter *cutter)
{
    struct assembly *assembly = &cutter->assembly;
    const struct log_failure *failure = &cutter->failure;
    struct empty_log *log = report_add_empty_log(assembly->reading->report, assembly->source);
    const struct tg_run *run = log && failure->reason.length
                                   ? cutter_new_failure(cutter, "testglean", failure->line, "failed job",
                                                        assembly_keep_line(assembly, buffer_span(&failure->reason)))
                                   : NULL;
    if (!run)
        return;
    log->failure = run->failure;
    if (failure->traceback.length) {
        run->failure->line = failure->traceback_line;
        test_explain(assembly, run->failure, traceback_explain, buffer_span(&failure->traceback));
        test_edit(assembly->arena, run->failure)->details = assembly_keep(assembly, buffer_span(&failure->traceback));
    }
}

void cutter_finish(struct cutter *cutter)
{
    struct run_list *runs = &cutter->assembly.reading->report->runs;
    audit_conclude(cutter);
    bool is_explained = !cutter->has_failed;
    for (size_t i = 0; i < runs->count; i++)
        is_explained = is_explained || tg_run_failed(runs->items[i]);
    if (runs->count)
        qsort(runs->items, runs->count, sizeof(struct tg_run *), by_start);
    if (runs->count && cutter->end.kind == END_STOPPED)
        death_add_ending(&cutter->assembly, runs->items[runs->count - 1], cutter->end.reason.start);
    if (!is_explained)
        cutter_add_run(cutter, cutter_new_failure(cutter, "testglean", 0, "failed command", cutter->end.reason.start));
    if (!runs->count)
        add_empty_log(cutter);
    number_runs(cutter, runs);
}
