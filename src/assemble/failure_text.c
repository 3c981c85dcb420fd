/* The second half of failures.h: the text of a test's sections becomes its message, details and output. */
#include "assemble/failures.h"

#include "base/memory.h"

#include <stdlib.h>

void failure_explain(struct open_run *run, struct tg_test *test, struct span text)
{
    struct assembly *assembly = run->assembly;
    const struct failure failure =
        run->parser->explain(&assembly->patterns, text, span_of(test->file), span_of(test->name));
    struct test_extra *extra = test_edit(assembly->arena, test);
    if (failure.exception.length || !extra->exception) {
        extra->exception = assembly_keep_line(assembly, failure.exception);
        extra->message = assembly_keep_line(assembly, failure.message);
    }
    if (failure.file.length) {
        test->file = span_is(failure.file, test->file) ? test->file : arena_text(assembly->arena, failure.file);
        extra->file_line = failure.file_line;
    }
}

struct gathered {
    struct clip details;
    struct clip output;
};

static void add_part(struct clip *clip, struct span text)
{
    if (text.length)
        clip_add_line(clip, text);
}

/* The sections after a test's that no test has are part of its text: it printed them, or its message quotes them. */
static void add_quoted(const struct open_run *run, const struct section *host, struct clip *clip)
{
    for (const struct section *next = host + 1; next < run->sections + run->section_count; next++) {
        if (!next->is_quoted && (next->execution != NOT_FOUND || next->kind != host->kind || !host->has_output))
            break;
        add_part(clip, span_of(next->heading));
        add_part(clip, buffer_span(&next->details));
        add_part(clip, buffer_span(&next->output));
    }
}

/* A later section repeats the output of the earlier ones, though under an id it may have grown in the middle. */
static void add_output(const struct open_run *run, const struct section *section, struct clip *output)
{
    const struct span text = buffer_span(&section->output);
    const struct span so_far = span_trim_end(buffer_span(&output->kept));
    const bool has_titles = run->parser->title_of;
    if (has_titles ? span_equal(span_head(text, so_far.length), so_far) : text.length > so_far.length)
        clip_clear(output);
    else if (!has_titles || span_equal(span_head(so_far, text.length), text))
        return;
    clip_add_line(output, text);
    add_quoted(run, section, output);
}

static void attach_to_attempt(struct open_run *run, struct tg_test *attempt, const struct section *section)
{
    failure_explain(run, attempt, buffer_span(&section->details));
    struct test_extra *extra = test_edit(run->assembly->arena, attempt);
    extra->details = assembly_keep(run->assembly, buffer_span(&section->details));
    if (section->output.length)
        extra->output = assembly_keep(run->assembly, buffer_span(&section->output));
}

static void copy_from_heading(struct arena *arena, struct tg_test *test, const struct tg_test *named)
{
    if (named && test->duration_source != DURATION_RUNNER && named->duration_source == DURATION_RUNNER)
        test_set_duration(test, named->duration);
    if (named && named->extra->description)
        test_edit(arena, test)->description = named->extra->description;
}

/* The first section with the test's status explains it; the text of all is kept. */
static void attach(struct open_run *run, struct tg_test *test, size_t first, struct gathered *text)
{
    const struct section *leader = NULL;
    struct tg_test *attempt = test->extra->retry;
    size_t count = 0;
    for (size_t i = first; i != NOT_FOUND; i = run->sections[i].next)
        count += run->sections[i].kind != SECTION_RETRY && run->sections[i].details.length;
    for (size_t i = first; i != NOT_FOUND; i = run->sections[i].next) {
        const struct section *section = &run->sections[i];
        if (section->kind == SECTION_RETRY) {
            if (attempt)
                attach_to_attempt(run, attempt, section);
            attempt = attempt ? attempt->extra->retry : NULL;
            continue;
        }
        leader = !leader && section->status == test->status && section->kind != SECTION_PASS ? section : leader;
        if (section->details.length) {
            if (count > 1 || (section->traits & TRAIT_SUBTEST && section->test))
                add_part(&text->details, span_of(section->heading));
            clip_add_line(&text->details, buffer_span(&section->details));
            clip_add(&text->details, span_of("\n"));
        }
        if (section->output.length)
            add_output(run, section, &text->output);
        else if (!section->has_output)
            add_quoted(run, section, &text->details);
    }
    struct assembly *assembly = run->assembly;
    if (leader) {
        copy_from_heading(assembly->arena, test, leader->test);
        if (leader->details.length || leader->test)
            failure_explain(run, test, buffer_span(&leader->details));
    }
    if (text->details.kept.length)
        test_edit(assembly->arena, test)->details = assembly_keep(assembly, clip_take(&text->details));
    if (text->output.kept.length)
        test_edit(assembly->arena, test)->output = assembly_keep(assembly, clip_take(&text->output));
    for (size_t i = first; i != NOT_FOUND; i = run->sections[i].next) {
        buffer_free(&run->sections[i].details);
        buffer_free(&run->sections[i].output);
    }
}

void failures_attach(struct open_run *run)
{
    /* The first section of each execution, plus one. Few of its pages are ever touched. */
    size_t *firsts = run->section_count ? memory_new(run->execution_count + 1, sizeof *firsts) : NULL;
    if (!firsts)
        return;
    for (size_t i = run->section_count; i-- > 0;) {
        struct section *section = &run->sections[i];
        if (section->execution != NOT_FOUND) {
            section->next = firsts[section->execution] - 1;
            firsts[section->execution] = i + 1;
        }
    }
    struct gathered text = {assembly_clip(run->assembly), assembly_clip(run->assembly)};
    for (size_t i = 0; i < run->section_count; i++) {
        const size_t execution = run->sections[i].execution;
        if (execution != NOT_FOUND && firsts[execution] == i + 1)
            attach(run, run->executions[execution].test, i, &text);
    }
    clip_free(&text.details);
    clip_free(&text.output);
    free(firsts);
}
