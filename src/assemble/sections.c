#include "assemble/sections.h"

#include "assemble/names.h"
#include "base/memory.h"

static struct section *add_section(struct open_run *run, size_t line)
{
    struct section *all = memory_grow(run->sections, run->section_count, &run->section_capacity, sizeof *all);
    if (!all)
        return NULL;
    run->sections = all;
    run->assembly->reading->tests_made++;
    all[run->section_count] = (struct section){
        .heading = "", .key = "", .title = "", .line = line, .execution = NOT_FOUND, .next = NOT_FOUND};
    return &all[run->section_count++];
}

static void set_id(struct open_run *run, struct section *section, const struct test_name *name)
{
    struct assembly *assembly = run->assembly;
    section->test = section->test ? section->test : test_new(assembly->arena, section->line);
    if (!section->test)
        return;
    if (run->runner->id_style == ID_NODE)
        test_set_node_id(assembly, section->test, name->name, run->runner->name);
    else
        test_set_dotted_id(section->test, name, assembly->arena);
    section->key = section->title = arena_text(assembly->arena, open_run_key(run, span_of(section->test->id)));
}

static void count_section(struct open_run *run, const struct section *section, bool is_added)
{
    if (status_is_bad(section->status) && !section->is_quoted)
        run->bad_sections[section->kind] += is_added ? 1 : SIZE_MAX;
}

void sections_start(struct open_run *run, const struct event *heading, size_t line)
{
    struct arena *arena = run->assembly->arena;
    struct section *section = add_section(run, line);
    if (!section)
        return;
    section->heading = arena_text(arena, heading->text);
    section->traits = heading->traits;
    section->status = heading->status;
    section->kind = heading->traits & TRAIT_RETRY   ? SECTION_RETRY
                    : heading->status == TG_ERRORED ? SECTION_ERROR
                    : heading->status == TG_PASSED  ? SECTION_PASS
                                                    : SECTION_FAILURE;
    if (run->parser->title_of) {
        section->key = arena_text(arena, heading->test.name);
        section->title =
            span_equal(heading->output, heading->test.name) ? section->key : arena_text(arena, heading->output);
        table_put(&run->named_in_report, span_of(section->key), 0);
    } else {
        set_id(run, section, &heading->test);
    }
    if (section->test && heading->has_duration)
        test_set_duration(section->test, heading->duration);
    count_section(run, section, true);
    run->section.place = TEXT_DETAILS;
}

void sections_describe(struct open_run *run, const struct event *event)
{
    if (!run->section.place)
        return;
    struct section *section = &run->sections[run->section_count - 1];
    if (event->test.name.length)
        set_id(run, section, &event->test);
    if (event->text.length && section->test && !section->test->extra->description)
        test_edit(run->assembly->arena, section->test)->description = assembly_keep_line(run->assembly, event->text);
}

bool sections_add_text(struct open_run *run, const struct event *event)
{
    struct open_section *open = &run->section;
    if (!open->place)
        return false;
    if (event->kind != EVENT_CAPTURED) {
        clip_add_line(&open->details, event->text);
        return true;
    }
    struct section *section = &run->sections[run->section_count - 1];
    const enum capture capture = run->assembly->options->capture;
    open->place = TEXT_OUTPUT;
    section->has_output = true;
    if (capture == CAPTURE_ALL || (capture == CAPTURE_FAILED && section->kind != SECTION_PASS))
        clip_add_line(&open->output, event->text);
    if (event->test.owner.length && table_get(&run->owners_in_output, event->test.owner) == NOT_FOUND)
        table_put(&run->owners_in_output, span_of(arena_text(run->assembly->arena, event->test.owner)),
                  run->section_count - 1);
    return true;
}

/* Each subtest of one test has a section. Each of those repeats the output so far, and only the head and the tail of
 * all their details will be kept. */
static void thin_out(struct open_run *run, size_t index)
{
    struct open_section *open = &run->section;
    struct section *sections = run->sections;
    const struct section *first = &sections[open->first_alike];
    const size_t limit = open->details.limit;
    if (!index || !(sections[index].traits & TRAIT_SUBTEST) || first->kind != sections[index].kind ||
        first->is_quoted || strcmp(first->title, sections[index].title) != 0) {
        open->first_alike = open->longest = index;
        open->next_to_thin = NOT_FOUND;
        open->held = sections[index].details.length;
        return;
    }
    if (!run->parser->title_of) {
        const bool is_longest = sections[index].output.length >= sections[open->longest].output.length;
        buffer_free(&sections[is_longest ? open->longest : index].output);
        open->longest = is_longest ? index : open->longest;
    }
    if (open->next_to_thin == NOT_FOUND && open->held > limit) {
        open->next_to_thin = index;
        open->held = 0;
    }
    open->held += sections[index].details.length;
    while (open->next_to_thin < index && open->held - sections[open->next_to_thin].details.length > limit) {
        open->held -= sections[open->next_to_thin].details.length;
        buffer_free(&sections[open->next_to_thin++].details);
    }
}

void sections_end(struct open_run *run)
{
    if (!run->section.place)
        return;
    struct section *section = &run->sections[run->section_count - 1];
    buffer_set_exactly(&section->details, span_trim_end(clip_take(&run->section.details)));
    buffer_set_exactly(&section->output, span_trim_end(clip_take(&run->section.output)));
    run->section.place = TEXT_NOWHERE;
    thin_out(run, run->section_count - 1);
}

void sections_quote(struct open_run *run, size_t count, size_t line)
{
    const bool was_in_output = run->section.place == TEXT_OUTPUT;
    sections_end(run);
    /* `next` is free until the run ends. In a quoted section it leads past the quoted ones before it. */
    size_t host = run->section_count;
    while (host > 1 && (count || run->sections[host - 1].is_quoted || run->sections[host - 1].status == TG_XPASSED)) {
        struct section *section = &run->sections[--host];
        count -= count && !section->is_quoted && status_is_bad(section->status);
        host = section->next == NOT_FOUND ? host : section->next;
        count_section(run, section, false);
        section->is_quoted = true;
    }
    struct section *rest = host ? add_section(run, line) : NULL;
    if (!rest)
        return;
    rest->is_quoted = true;
    rest->next = host;
    rest->kind = run->sections[host - 1].kind;
    run->section.place = was_in_output ? TEXT_OUTPUT : TEXT_DETAILS;
}

void sections_cut(struct open_run *run, size_t line, bool unquote)
{
    sections_end(run);
    while (run->section_count && run->sections[run->section_count - 1].line >= line) {
        struct section *section = &run->sections[--run->section_count];
        count_section(run, section, false);
        buffer_free(&section->details);
        buffer_free(&section->output);
    }
    for (size_t i = 0; unquote && i < run->section_count; i++) {
        if (run->sections[i].is_quoted && *run->sections[i].heading) {
            run->sections[i].is_quoted = false;
            count_section(run, &run->sections[i], true);
        }
    }
}

bool sections_have_output(const struct open_run *run)
{
    for (size_t i = 0; i < run->section_count; i++)
        if (run->sections[i].has_output)
            return true;
    return false;
}
