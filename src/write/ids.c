#include "write/ids.h"

#include "analysis/rerun_name.h"
#include "write/terminal.h"

void ids_add_argument(struct ids *ids)
{
    const struct span argument = buffer_span(&ids->argument);
    /* An empty argument would make pytest run everything. */
    if (!argument.length || table_has(&ids->written, argument))
        return;
    table_put(&ids->written, span_of(arena_text(&ids->copies, argument)), 0);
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
    ids_add_argument(ids);
}

void ids_free(struct ids *ids)
{
    table_free(&ids->written);
    arena_free(&ids->copies);
    buffer_free(&ids->argument);
}

void ids_write(struct writer *writer, const struct tg_report *report)
{
    struct ids ids = {.writer = writer};
    for (size_t r = 0; r < report->runs.count; r++)
        for (size_t t = 0; t < report->runs.items[r]->test_count; t++)
            ids_add(&ids, report->runs.items[r], report->runs.items[r]->tests[t]);
    ids_free(&ids);
}
