#include "assemble/events.h"

#include "assemble/family.h"
#include "assemble/names.h"
#include "assemble/sections.h"
#include "base/memory.h"

void open_run_start_report(struct open_run *run, size_t line)
{
    if (run->phase == RUN_IN_REPORT)
        return;
    run->family->end_progress(run);
    run->phase = RUN_IN_REPORT;
    run->report_line = line;
}

void open_run_add_dots(struct open_run *run, const struct event *event, size_t line)
{
    struct dots *dots = &run->dots;
    if (event->text.length && (!dots->file_count || !span_is(event->text, dots->files[dots->file_count - 1].file))) {
        struct file_dots *files = memory_grow(dots->files, dots->file_count, &dots->file_capacity, sizeof *files);
        if (!files)
            return;
        dots->files = files;
        files[dots->file_count++] = (struct file_dots){.file = arena_text(run->assembly->arena, event->text)};
    }
    for (size_t status = 0; status < STATUS_COUNT; status++) {
        dots->statuses[status] += event->counts->statuses[status];
        if (dots->file_count)
            dots->files[dots->file_count - 1].statuses[status] += event->counts->statuses[status];
    }
    dots->line = line;
    dots->are_mixed |= (event->traits & TRAIT_MIXED) != 0;
    dots->are_cut = event->traits & TRAIT_CUT;
    dots->show_failure |= event->confidence == CONFIDENCE_CERTAIN &&
                          (event->counts->statuses[TG_FAILED] || event->counts->statuses[TG_ERRORED]);
}

static void add_summary_line(struct open_run *run, const struct event *event, size_t line)
{
    struct assembly *assembly = run->assembly;
    struct summary_line *all = memory_grow(run->summary, run->summary_count, &run->summary_capacity, sizeof *all);
    if (!all)
        return;
    run->summary = all;
    struct tg_test named = {.id = ""};
    test_set_dotted_id(&named, &event->test, assembly->arena);
    all[run->summary_count++] = (struct summary_line){named.id,
                                                      assembly_keep_line(assembly, event->exception),
                                                      assembly_keep_line(assembly, event->text),
                                                      assembly_keep_line(assembly, event->output),
                                                      line,
                                                      event->count,
                                                      event->has_duration ? event->duration : UNKNOWN_TIME,
                                                      event->kind,
                                                      event->confidence,
                                                      event->status,
                                                      event->traits};
    if (event->kind == EVENT_SUMMARY && event->confidence >= CONFIDENCE_ALONE)
        table_put(&run->named_in_report, span_of(named.id), 0);
}

static void add_failure(struct open_run *run, const struct event *event, size_t line)
{
    if (run->failure)
        return;
    run->failure = assembly_sentence(run->assembly, "%.*s", REASON_ARGUMENTS(event->text));
    run->failure_line = line;
    run->never_started = event->traits & TRAIT_NEVER_STARTED;
}

static void add_collected(struct open_run *run, const struct counts *counts)
{
    run->selected = counts->tests;
    for (size_t status = 0; status < STATUS_COUNT; status++)
        run->collected[status] += counts->statuses[status];
}

static bool take_in_progress(struct open_run *run, const struct event *event, const struct moment *moment)
{
    if (run->phase == RUN_IN_REPORT && event->kind == EVENT_OUTPUT)
        return true;
    if (!run->family->take(run, event, moment))
        return false;
    const bool is_result = event->kind == EVENT_RESULT || event->kind == EVENT_SUBTEST;
    if (is_result && status_is_bad(event->status) && event->confidence >= CONFIDENCE_ALONE &&
        !run->progress.first_bad_line)
        run->progress.first_bad_line = event_line(event, moment);
    if (event->kind == EVENT_TEST_START && event->text.length && open_run_current(run))
        test_edit(run->progress.doubtful ? run->progress.doubtful_memory : run->assembly->arena,
                  open_run_current(run)->test)
            ->description = assembly_keep_line(run->assembly, event->text);
    return true;
}

bool open_run_take(struct open_run *run, const struct event *event, const struct moment *moment)
{
    const size_t line = event_line(event, moment);
    run->traits |= event->traits & RUN_TRAITS;
    if (event->test.name.length && event->kind != EVENT_CAPTURED && moment->line->may_be_cut && !run->cut_line)
        run->cut_line = line;
    switch (event->kind) {
    case EVENT_RUN_START:
        run->runner = event->text.length && runner_find(event->text) ? runner_find(event->text) : run->runner;
        open_run_open(run, line, moment);
        return true;
    case EVENT_ROOT:
        run->root = arena_text(run->assembly->arena, event->text);
        return true;
    case EVENT_COLLECTED:
        add_collected(run, event->counts);
        return true;
    case EVENT_REPORT:
    case EVENT_FAILURE_HEADING:
        open_run_open(run, line, moment);
        open_run_start_report(run, line);
        sections_end(run);
        if (event->kind == EVENT_FAILURE_HEADING)
            sections_start(run, event, line);
        return true;
    case EVENT_DESCRIPTION:
        sections_describe(run, event);
        return true;
    case EVENT_TRACEBACK:
    case EVENT_CAPTURED:
        if (!sections_add_text(run, event) && run->failure)
            clip_add_line(&run->failure_text, event->text);
        return true;
    case EVENT_DURATION:
        if (!event->test.name.length)
            return take_in_progress(run, event, moment);
        add_summary_line(run, event, line);
        return true;
    case EVENT_SUMMARY:
    case EVENT_SKIP_SUMMARY:
        add_summary_line(run, event, line);
        return true;
    case EVENT_INTERRUPT:
        run->interrupt = assembly_sentence(run->assembly, "%.*s", REASON_ARGUMENTS(event->text));
        run->is_stopped = true;
        return true;
    case EVENT_STOP:
        run->is_stopped = true;
        return true;
    case EVENT_RUN_FAILURE:
        add_failure(run, event, line);
        return true;
    case EVENT_DECORATION:
    case EVENT_ECHO:
        return true;
    default:
        return take_in_progress(run, event, moment);
    }
}
