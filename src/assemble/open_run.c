#include "assemble/open_run.h"

#include "assemble/family.h"
#include "assemble/names.h"
#include "base/memory.h"

#include <stdlib.h>

/* A test that seems to have passed can still turn out to have failed, but rarely. */
enum { MOST_OUTPUT_HELD_IN_CASE = 8 << 20 };

struct open_run open_run_new(struct assembly *assembly, const struct parser *parser)
{
    static const struct family *const families[] = {
        [FAMILY_PLAIN] = &plain_family, [FAMILY_UNITTEST] = &unittest_family, [FAMILY_PYTEST] = &pytest_family};
    const struct clip clip = assembly_clip(assembly);
    return (struct open_run){.assembly = assembly,
                             .parser = parser,
                             .family = families[parser->family],
                             .runner = runner_named(parser->runner),
                             .selected = NOT_FOUND,
                             .progress = {.current = NOT_FOUND,
                                          .named = NOT_FOUND,
                                          .unanswered = NOT_FOUND,
                                          .first_percent = NOT_FOUND,
                                          .percent = NOT_FOUND,
                                          .output = clip,
                                          .after = clip},
                             .section = {.details = clip, .output.limit = assembly->options->max_output},
                             .failure_text = clip};
}

void open_run_free(struct open_run *run)
{
    for (size_t i = 0; i < run->section_count; i++) {
        buffer_free(&run->sections[i].details);
        buffer_free(&run->sections[i].output);
    }
    free(run->sections);
    free(run->executions);
    free(run->summary);
    free(run->dots.files);
    table_free(&run->by_id);
    table_free(&run->named_in_report);
    table_free(&run->owners_in_output);
    clip_free(&run->progress.output);
    clip_free(&run->progress.after);
    clip_free(&run->section.details);
    clip_free(&run->section.output);
    clip_free(&run->failure_text);
    arena_free(&run->progress.doubtful_memory[0]);
    arena_free(&run->progress.doubtful_memory[1]);
    *run = open_run_new(run->assembly, run->parser);
}

void open_run_open(struct open_run *run, size_t line, const struct moment *moment)
{
    if (run->phase != RUN_NOT_OPEN)
        return;
    run->phase = RUN_IN_PROGRESS;
    run->line = run->alive_line = run->progress.last_line = line;
    if (!run->execution_count)
        run->clock = run_clock_new(moment->line, moment->previous_time);
}

struct execution *open_run_add_test(struct open_run *run, struct tg_test *test)
{
    struct execution *all =
        test ? memory_grow(run->executions, run->execution_count, &run->execution_capacity, sizeof *all) : NULL;
    if (!all)
        return NULL;
    run->executions = all;
    all[run->execution_count] = (struct execution){.test = test};
    return &all[run->execution_count++];
}

struct execution *open_run_add(struct open_run *run, const struct test_name *name, size_t line, struct arena *arena)
{
    struct tg_test *test =
        arena == run->assembly->arena ? assembly_new_test(run->assembly, line) : test_new(arena, line);
    if (test && run->runner->id_style == ID_NODE)
        test_set_node_id(run->assembly, test, name->name, run->runner->name);
    else if (test)
        test_set_dotted_id(test, name, arena);
    return open_run_add_test(run, test);
}

struct execution *open_run_add_id(struct open_run *run, struct span id, size_t line)
{
    const size_t dot = run->runner->id_style == ID_DOTTED ? span_find_last_byte(id, '.') : NOT_FOUND;
    const struct test_name name = {dot == NOT_FOUND ? NO_SPAN : span_head(id, dot), span_from(id, dot + 1)};
    return open_run_add(run, &name, line, run->assembly->arena);
}

/* The table is built on demand: a green run of one test at a time never needs it. */
struct execution *open_run_find(struct open_run *run, struct span id)
{
    table_reserve(&run->by_id, run->execution_count);
    for (; run->indexed < run->execution_count; run->indexed++)
        if (run->executions[run->indexed].kind != EXECUTION_DROPPED)
            table_put(&run->by_id, span_of(run->executions[run->indexed].test->id), run->indexed);
    const size_t index = table_get(&run->by_id, id);
    return index == NOT_FOUND ? NULL : &run->executions[index];
}

struct span open_run_key(const struct open_run *run, struct span id)
{
    if (run->parser->title_of) {
        run->parser->title_of(&run->assembly->scratch, id);
        return buffer_span(&run->assembly->scratch);
    }
    /* Such runners show a test's arguments after its name in some places only. */
    return run->traits & TRAIT_COARSE_RESULTS ? span_head(id, span_find_byte(id, ' ')) : id;
}

struct span open_run_relative(const struct open_run *run, struct span path)
{
    struct span below = path;
    return run->root && span_skip(&below, run->root) && (span_skip(&below, "/") || span_skip(&below, "\\")) ? below
                                                                                                            : path;
}

void open_run_keep_output(struct open_run *run, struct execution *execution, struct span text)
{
    const enum capture capture = run->assembly->options->capture;
    if (!text.length || capture == CAPTURE_NONE || execution->test->extra->output)
        return;
    const struct execution_extra *extra = execution_extra(execution);
    const bool seems_good = execution->good_confidence && !execution->bad_confidence && !extra->failures &&
                            !extra->errors && !(execution->good == TG_XPASSED && run->runner->xpass_fails);
    if (seems_good && capture == CAPTURE_FAILED) {
        if (execution->good_confidence >= CONFIDENCE_ALONE || run->progress.output_held > MOST_OUTPUT_HELD_IN_CASE)
            return;
        run->progress.output_held += text.length;
    }
    const char *const kept = assembly_keep(run->assembly, text);
    if (kept)
        test_edit(run->assembly->arena, execution->test)->output = kept;
}

struct open_run open_run_split(struct open_run *run, size_t start)
{
    /* The report goes to the later run, so it is the earlier one that is made anew. */
    struct open_run later = *run;
    *run = open_run_new(later.assembly, later.parser);
    run->executions = later.executions;
    run->execution_capacity = later.execution_capacity;
    run->execution_count = start;
    later.executions = NULL;
    later.execution_capacity = 0;
    const size_t count = later.execution_count;
    later.execution_count = 0;
    for (size_t i = start; i < count; i++) {
        struct execution *moved = open_run_add_test(&later, run->executions[i].test);
        if (moved)
            *moved = run->executions[i];
    }
    run->phase = RUN_IN_PROGRESS;
    run->traits = later.traits;
    run->line = later.line;
    run->name = later.name;
    run->env = later.env;
    run->clock = later.clock;
    run->clock.stopping = NULL;
    run->alive_line = run->executions[start - 1].test->line;
    run->progress.style = later.progress.style;
    run->progress.current = run->progress.named = start - 1;
    run->progress.split_at = start;
    run->progress.leading_skips = later.progress.leading_skips;
    run->progress.leading_bad_words = later.progress.leading_bad_words;
    run->progress.is_timed = later.progress.is_timed;
    run->progress.copy_end = later.progress.copy_end > start ? 0 : later.progress.copy_end;
    run->progress.tests = later.progress.tests;
    for (size_t i = 0; i < later.execution_count; i++)
        run->progress.tests -=
            later.executions[i].kind == EXECUTION_TEST || later.executions[i].kind == EXECUTION_AFTER_OUTPUT;

    later.line = later.execution_count ? later.executions[0].test->line
                 : later.report_line   ? later.report_line
                                       : later.closing->counts.line;
    run->progress.first_bad_line = later.progress.first_bad_line < later.line ? later.progress.first_bad_line : 0;
    later.progress.current = later.progress.named = NOT_FOUND;
    later.progress.leading_skips = 0;
    later.progress.first_bad_line = run->progress.first_bad_line ? 0 : later.progress.first_bad_line;
    later.clock.first = later.clock.started = UNKNOWN_TIME;
    notes_split(run, &later);
    return later;
}
