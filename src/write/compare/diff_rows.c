#include "write/compare/diff_rows.h"

#include "write/ids.h"
#include "write/rows.h"

static void add_change(struct rows *rows, const struct change *change)
{
    const struct tg_test *test = change->test;
    struct fields row = rows_start(rows);
    fields_add_text(&row, "type", "change");
    fields_add_text(&row, "change", change_name(change->kind));
    fields_add_text(&row, "id", test ? test->id : NULL);
    fields_add_text(&row, "classname", test ? test->classname : NULL);
    fields_add_text(&row, "name", test ? test->name : NULL);
    fields_add_text(&row, "old_status", change->before ? status_name(change->before->status) : NULL);
    fields_add_text(&row, "new_status", change->after ? status_name(change->after->status) : NULL);
    fields_add_seconds(&row, "old_duration", change->before ? change->before->duration : UNKNOWN_TIME);
    fields_add_seconds(&row, "new_duration", change->after ? change->after->duration : UNKNOWN_TIME);
    fields_add_text(&row, "message", change->message);
    fields_add_text(&row, "source", change->source);
    fields_add_line(&row, "line", change->line);
    fields_add_text(&row, "env", change->env);
    fields_add_flag(&row, "freed", change->is_freed);
    rows_end(rows, &row);
}

static void add_changes(struct rows rows, const struct diff *diff)
{
    for (size_t i = 0; i < diff->count; i++)
        add_change(&rows, &diff->changes[i]);
    rows_free(&rows);
}

void diff_write_csv(struct writer *writer, const struct diff *diff)
{
    const struct rows rows = rows_as_csv(
        writer, "change,id,classname,name,old_status,new_status,old_duration,new_duration,message,source,line,env");
    rows_add_header(&rows);
    add_changes(rows, diff);
}

void diff_write_jsonl(struct writer *writer, const struct diff *diff)
{
    add_changes(rows_as_json(writer), diff);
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
