#include "assemble/builder.h"

#include "assemble/sections.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "shapes/shapes.h"

#include <stdlib.h>

bool builder_open(struct builder *builder, struct assembly *assembly, struct range *range, const char *runner,
                  explain_fn *explain)
{
    *builder = (struct builder){assembly, range, run_new(assembly->arena, runner_named(runner), assembly->source, 0),
                                explain, .text = assembly_clip(assembly)};
    if (!builder->run)
        return false;
    builder->run->name = builder->run->runner->id_style == ID_DOTTED ? range->name : NULL;
    builder_start_at(builder, range->start);
    return true;
}

void builder_start_at(struct builder *builder, size_t index)
{
    const struct held_line *line = range_line(builder->range, index);
    builder->run->line = line->number;
    builder->run->started = line->wall;
    builder->clock = (struct run_clock){builder_begun(builder, index), line->time};
}

struct tg_test *builder_new_test(struct builder *builder, const struct test_name *name, size_t index)
{
    const struct held_line *line = range_line(builder->range, index);
    const struct runner *runner = builder->run->runner;
    struct tg_test *test = assembly_new_test(builder->assembly, line->number);
    if (test && runner->id_style == ID_NODE) {
        test_set_node_id(builder->assembly, test, name->name, runner->name);
    } else if (test) {
        test_set_dotted_id(test, name, builder->assembly->arena);
        test_set_classname(builder->assembly, test, builder->run->name, runner->name);
    }
    if (line->may_be_cut && !builder->cut_line)
        builder->cut_line = line->number;
    return test;
}

size_t builder_add(struct builder *builder, struct tg_test *test)
{
    struct tg_test **tests =
        test ? memory_grow(builder->tests, builder->test_count, &builder->test_capacity, sizeof(struct tg_test *))
             : NULL;
    if (!tests)
        return NOT_FOUND;
    builder->tests = tests;
    tests[builder->test_count] = test;
    return builder->test_count++;
}

/* The table is built on demand: a green run of one test at a time never needs it. */
size_t builder_find(struct builder *builder, struct span id)
{
    table_reserve(&builder->by_id, builder->test_count);
    for (; builder->indexed < builder->test_count; builder->indexed++)
        if (builder->tests[builder->indexed])
            table_put(&builder->by_id, span_of(builder->tests[builder->indexed]->id), builder->indexed);
    const size_t index = table_get(&builder->by_id, utf8_is_valid(id) ? id : builder_copy(builder, id));
    return index != NOT_FOUND && builder->tests[index] ? index : NOT_FOUND;
}

static bool is_file(const struct tg_test *test)
{
    return test && test->status == TG_ERRORED && test->file && !strstr(test->id, "::");
}

void builder_list_files_first(struct builder *builder)
{
    size_t files = 0;
    for (size_t i = 0; i < builder->test_count; i++)
        files += is_file(builder->tests[i]);
    struct tg_test **sorted = files ? memory_new(builder->test_count, sizeof(struct tg_test *)) : NULL;
    if (!sorted)
        return;
    for (size_t i = 0, next[2] = {files, 0}; i < builder->test_count; i++)
        sorted[next[is_file(builder->tests[i])]++] = builder->tests[i];
    memcpy(builder->tests, sorted, builder->test_count * sizeof(struct tg_test *));
    free(sorted);
    table_free(&builder->by_id);
    builder->indexed = 0;
}

struct span builder_copy(struct builder *builder, struct span text)
{
    return span_of(arena_text(&builder->memory, text));
}

struct span builder_text(struct builder *builder, size_t from, size_t to)
{
    range_add_text(builder->range, from, to, &builder->text);
    return span_trim_end(clip_take(&builder->text));
}

struct span builder_group(struct builder *builder, size_t index, const char *group)
{
    const struct shape *shape = range_line(builder->range, index)->shape;
    const struct pattern *match =
        shape ? shape_match(&builder->assembly->patterns, shape, range_text(builder->range, index)) : NULL;
    return match ? pattern_group(match, group) : NO_SPAN;
}

void builder_keep_output(struct builder *builder, struct tg_test *test, size_t from, size_t to, bool may_be_red)
{
    const enum capture capture = builder->assembly->options->capture;
    if (from >= to || capture == CAPTURE_NONE || (capture == CAPTURE_FAILED && !may_be_red) || test->extra->output)
        return;
    for (size_t i = from, end; i < to; i = end + 1) {
        for (end = i; end < to && range_line(builder->range, end)->role == ROLE_OUTPUT;)
            end++;
        range_add_text(builder->range, i, end, &builder->text);
    }
    const char *const kept = assembly_keep(builder->assembly, clip_take(&builder->text));
    if (kept)
        test_edit(builder->assembly->arena, test)->output = kept;
}

static void drop_unwanted_output(struct builder *builder, struct tg_test *test)
{
    for (; test; test = test->extra->retry)
        if (test->extra->output && builder->assembly->options->capture != CAPTURE_ALL &&
            (builder->assembly->options->capture == CAPTURE_NONE ||
             !(status_is_bad(test->status) || (test->status == TG_XPASSED && builder->run->runner->xpass_fails))))
            test_edit(builder->assembly->arena, test)->output = NULL;
}

struct tg_run *builder_finish(struct builder *builder)
{
    struct tg_run *run = builder->run;
    sections_attach(builder);
    run->tests = arena_new(builder->assembly->arena, builder->test_count + 1, sizeof(struct tg_test *));
    if (!run->tests)
        return NULL;
    for (size_t i = 0; i < builder->test_count; i++) {
        drop_unwanted_output(builder, builder->tests[i]);
        if (builder->tests[i])
            run->tests[run->test_count++] = builder->tests[i];
    }
    builder_check_clock(builder);
    if (builder->cut_line && run->state == TG_VERIFIED) {
        run->state = TG_UNVERIFIED;
        run->note = assembly_sentence(builder->assembly, "line %zu may have been wrapped, and so a test's id cut short",
                                      builder->cut_line);
    }
    return run;
}

void builder_free(struct builder *builder)
{
    free(builder->tests);
    free(builder->sections);
    table_free(&builder->by_id);
    arena_free(&builder->memory);
    clip_free(&builder->text);
}

struct tg_test *run_fail(struct assembly *assembly, struct tg_run *run, size_t line, struct span why)
{
    if (run->failure)
        return NULL;
    const char *const earlier = run->note;
    struct tg_test *failure =
        run_add_failure(assembly->arena, run, "failed run", assembly_sentence(assembly, "%.*s", REASON_ARGUMENTS(why)));
    if (failure)
        failure->line = line;
    if (earlier)
        run->note = assembly_sentence(assembly, "%s; %s", earlier, run->note);
    return failure;
}

void run_fail_to_start(struct assembly *assembly, struct tg_run *run, size_t line, struct span why)
{
    if (!run_fail(assembly, run, line, why))
        return;
    run->failure->id = run->failure->name = "run never started";
    run->note = assembly_sentence(assembly, "no test could run: %s", run->note);
}
