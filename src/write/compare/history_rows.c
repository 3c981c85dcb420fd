#include "write/compare/history_rows.h"
#include "analysis/rerun_name.h"

#include "write/compare/history_phrases.h"
#include "write/ids.h"
#include "write/rows.h"

#define COLUMNS "id,classname,name,runs,failures,flips,retries,last_status,median,p95"

static void add_tests(struct rows rows, const struct ranking *ranking)
{
    for (size_t i = 0; i < ranking->count; i++) {
        const struct ranked_test *test = &ranking->tests[i];
        struct fields row = rows_start(&rows);
        fields_add_text(&row, "type", "history");
        fields_add_text(&row, "id", test->track->id);
        fields_add_text(&row, "classname", test->track->classname);
        fields_add_text(&row, "name", test->track->name);
        fields_add_count(&row, "runs", test->runs);
        fields_add_count(&row, "failures", test->failures);
        fields_add_count(&row, "flips", test->flips);
        fields_add_count(&row, "retries", test->retries);
        fields_add_text(&row, "last_status", status_name(test->last_status));
        fields_add_seconds(&row, "median", test->median);
        fields_add_seconds(&row, "p95", test->p95);
        fields_add_text(&row, "env", test->track->env);
        fields_add_text(&row, "trend", trend_name(test->trend));
        const size_t since = trend_column(test);
        fields_add_text(&row, "since", since == NOT_FOUND ? NULL : column_name(&ranking->history->columns[since]));
        rows_end(&rows, &row);
    }
    rows_free(&rows);
}

void history_write_csv(struct writer *writer, const struct ranking *ranking)
{
    /* Programs rely on the columns, so one is added only where rows could not be told apart without it. */
    bool with_env = false;
    for (size_t i = 0; i < ranking->history->track_count; i++)
        with_env |= ranking->history->tracks[i].env != NULL;
    const struct rows rows = rows_as_csv(writer, with_env ? COLUMNS ",env" : COLUMNS);
    rows_add_header(&rows);
    add_tests(rows, ranking);
}

void history_write_jsonl(struct writer *writer, const struct ranking *ranking)
{
    add_tests(rows_as_json(writer), ranking);
}

void history_write_ids(struct writer *writer, const struct ranking *ranking)
{
    struct ids ids = {.writer = writer};
    for (size_t i = 0; i < ranking->count; i++) {
        const struct track *track = ranking->tests[i].track;
        const struct tg_test test = {.id = track->id, .classname = track->classname, .name = track->name};
        rerun_name_of_test(&ids.argument, &(struct tg_run){.runner = track->runner}, &test);
        /* The list is for --known, in which a file excuses nothing. */
        if (rerun_name_is_file(&ids.argument, &test))
            buffer_set(&ids.argument, span_of(test.id));
        ids_add_argument(&ids);
    }
    ids_free(&ids);
}
