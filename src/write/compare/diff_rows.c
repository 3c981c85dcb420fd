#include "write/compare/diff_rows.h"

#include "write/compare/row.h"
#include "write/ids.h"

static void add_change(struct writer *writer, enum row_syntax syntax, const struct change *change)
{
    const struct tg_test *test = change->test;
    struct row row = row_begin(writer, syntax, "change");
    row_text(&row, "change", change_name(change->kind));
    row_text(&row, "id", test ? test->id : NULL);
    row_text(&row, "classname", test ? test->classname : NULL);
    row_text(&row, "name", test ? test->name : NULL);
    row_text(&row, "old_status", change->before ? status_name(change->before->status) : NULL);
    row_text(&row, "new_status", change->after ? status_name(change->after->status) : NULL);
    row_seconds(&row, "old_duration", change->before ? change->before->duration : UNKNOWN_TIME);
    row_seconds(&row, "new_duration", change->after ? change->after->duration : UNKNOWN_TIME);
    row_text(&row, "message", change->message);
    row_text(&row, "source", change->run->source);
    row_line(&row, "line", test ? test->line : change->run->line);
    row_text(&row, "env", change->run->env);
    row_end(&row);
}

void diff_write_csv(struct writer *writer, const struct diff *diff)
{
    add_change(writer, ROW_CSV_HEADER, &(struct change){.run = &(struct tg_run){0}});
    for (size_t i = 0; i < diff->count; i++)
        add_change(writer, ROW_CSV, &diff->changes[i]);
}

void diff_write_jsonl(struct writer *writer, const struct diff *diff)
{
    for (size_t i = 0; i < diff->count; i++)
        add_change(writer, ROW_JSON, &diff->changes[i]);
}

void diff_write_ids(struct writer *writer, const struct diff *diff)
{
    struct ids ids = {.writer = writer};
    for (size_t i = 0; i < diff->count; i++) {
        const struct change *change = &diff->changes[i];
        if (change->kind == CHANGE_NEWLY_FAILING && change->test != change->run->failure)
            ids_add(&ids, change->run, change->test);
    }
    ids_free(&ids);
}
