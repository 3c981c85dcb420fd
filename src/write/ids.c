#include "write/ids.h"

#include "analysis/rerun_name.h"
#include "write/terminal.h"

static bool has(const struct table *set, struct span argument)
{
    return table_get(set, argument) != NOT_FOUND;
}

static void keep_argument(struct ids *ids, struct table *set)
{
    table_put(set, span_of(arena_text(&ids->copies, buffer_span(&ids->argument))), 0);
}

/* Whether the class or the module of a dotted name is rerun whole: unittest would run the test twice. */
static bool has_owner(const struct ids *ids, struct span name)
{
    const struct span parent = span_head(name, span_find_last_byte(name, '.'));
    return parent.length < name.length &&
           (has(&ids->owners, parent) || has(&ids->owners, span_head(parent, span_find_last_byte(parent, '.'))));
}

void ids_add_argument(struct ids *ids)
{
    const struct span argument = buffer_span(&ids->argument);
    /* An empty argument would make pytest run everything. */
    if (!argument.length || has(&ids->written, argument))
        return;
    keep_argument(ids, &ids->written);
    struct writer *writer = ids->writer;
    if (writer->options->null)
        buffer_add(&writer->text, argument);
    else
        terminal_add_plain(&writer->text, argument);
    buffer_add_byte(&writer->text, writer->options->null ? '\0' : '\n');
    writer_drain(writer);
}

void ids_add(struct ids *ids, const struct tg_run *run, const struct tg_test *test)
{
    rerun_name_of_test(&ids->argument, run, test);
    if (run->runner->id_style != ID_DOTTED || !has_owner(ids, buffer_span(&ids->argument)))
        ids_add_argument(ids);
}

void ids_free(struct ids *ids)
{
    table_free(&ids->written);
    table_free(&ids->owners);
    arena_free(&ids->copies);
    buffer_free(&ids->argument);
}

static void find_owners(struct ids *ids, const struct tg_run *run)
{
    for (size_t t = 0; run->runner->id_style == ID_DOTTED && t < run->test_count; t++) {
        if (!rerun_is_fixture(run->tests[t]))
            continue;
        rerun_name_of_test(&ids->argument, run, run->tests[t]);
        keep_argument(ids, &ids->owners);
    }
}

void ids_write(struct writer *writer, const struct tg_report *report)
{
    struct ids ids = {.writer = writer};
    for (size_t r = 0; r < report->runs.count; r++)
        find_owners(&ids, report->runs.items[r]);
    for (size_t r = 0; r < report->runs.count; r++)
        for (size_t t = 0; t < report->runs.items[r]->test_count; t++)
            ids_add(&ids, report->runs.items[r], report->runs.items[r]->tests[t]);
    ids_free(&ids);
}
