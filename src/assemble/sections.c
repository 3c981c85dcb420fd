#include "assemble/sections.h"

#include "base/memory.h"

#include <stdlib.h>

struct section *sections_add(struct builder *builder, size_t heading, struct span title, enum tg_status status)
{
    struct section *all =
        memory_grow(builder->sections, builder->section_count, &builder->section_capacity, sizeof *all);
    if (!all)
        return NULL;
    builder->sections = all;
    all[builder->section_count] =
        (struct section){heading, heading + 1, heading + 1, heading + 1, title, .status = status};
    range_mark(builder->range, heading, ROLE_HEADING, NULL);
    return &all[builder->section_count++];
}

void section_extend(struct builder *builder, struct section *section, size_t index, bool is_captured)
{
    is_captured |= section->output < section->end;
    range_mark_lines(builder->range, section->end, index + 1, is_captured ? ROLE_CAPTURED : ROLE_TRACEBACK, NULL);
    section->end = index + 1;
    section->output = is_captured ? section->output : section->end;
}

struct span section_details(struct builder *builder, const struct section *section)
{
    return section->text.length ? section->text : builder_text(builder, section->details, section->output);
}

/* A test's sections come to stand together, in the order of the log. */
static int by_test(const void *left, const void *right)
{
    const struct section *a = left;
    const struct section *b = right;
    if (a->test != b->test)
        return (uintptr_t)a->test < (uintptr_t)b->test ? -1 : 1;
    return (a->heading > b->heading) - (a->heading < b->heading);
}

/* A later section may repeat the output of the earlier ones, which can have grown at its end or in its middle. */
static void add_output(struct clip *output, struct span text)
{
    const struct span so_far = span_trim_end(buffer_span(&output->kept));
    const size_t first_line = span_head(text, span_find_byte(text, '\n')).length;
    const bool repeats =
        so_far.length && span_equal(span_head(so_far, 2 * first_line), span_head(text, 2 * first_line));
    if (span_equal(span_head(so_far, text.length), text))
        return;
    if (span_equal(span_head(text, so_far.length), so_far) ||
        (repeats && text.length > so_far.length && !span_starts(text, "-")))
        clip_clear(output);
    clip_add_line(output, text);
}

struct gathered {
    struct clip details;
    struct clip output;
};

static void attach(struct builder *builder, const struct section *sections, size_t count, struct gathered *all)
{
    struct assembly *assembly = builder->assembly;
    struct tg_test *test = sections->test;
    const bool keeps_output = assembly->options->capture == CAPTURE_ALL ||
                              (assembly->options->capture == CAPTURE_FAILED && test->status != TG_PASSED);
    size_t with_details = 0;
    for (size_t i = 0; i < count; i++)
        with_details += sections[i].text.length ||
                        range_skip_blank(builder->range, sections[i].details, sections[i].output) < sections[i].output;
    bool is_explained = !status_is_bad(test->status);
    for (const struct section *section = sections; section < sections + count; section++) {
        const struct span details = section_details(builder, section);
        if (details.length && section->title.length && (with_details > 1 || section->is_of_subtest))
            clip_add_line(&all->details, section->title);
        if (details.length) {
            clip_add_line(&all->details, details);
            clip_add(&all->details, span_of("\n"));
        }
        if (details.length && !is_explained && section->status == test->status) {
            test_explain(assembly, test, builder->explain, details);
            is_explained = true;
        }
        if (keeps_output && section->output < section->end)
            add_output(&all->output, builder_text(builder, section->output, section->end));
        for (size_t i = section->heading; builder->range->explanation && i < section->end; i++)
            range_mark(builder->range, i, range_line(builder->range, i)->role, test->id);
    }
    if (all->details.kept.length)
        test_edit(assembly->arena, test)->details = assembly_keep(assembly, clip_take(&all->details));
    if (all->output.kept.length)
        test_edit(assembly->arena, test)->output = assembly_keep(assembly, clip_take(&all->output));
}

void sections_attach(struct builder *builder)
{
    struct section *sections = builder->sections;
    if (!sections || builder->range->is_trial)
        return;
    qsort(sections, builder->section_count, sizeof *sections, by_test);
    struct gathered all = {assembly_clip(builder->assembly), assembly_clip(builder->assembly)};
    for (size_t first = 0, end = 0; first < builder->section_count; first = end) {
        while (end < builder->section_count && sections[end].test == sections[first].test)
            end++;
        if (sections[first].test)
            attach(builder, sections + first, end - first, &all);
    }
    clip_free(&all.details);
    clip_free(&all.output);
}
