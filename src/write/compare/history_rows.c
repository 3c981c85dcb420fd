#include "write/compare/history_rows.h"

#include "write/compare/history_phrases.h"
#include "write/compare/row.h"

static struct row begin_row(struct writer *writer, enum row_syntax syntax, const struct ranked_test *test)
{
    struct row row = row_begin(writer, syntax, "history");
    row_text(&row, "id", test->track->id);
    row_text(&row, "classname", test->track->classname);
    row_text(&row, "name", test->track->name);
    row_count(&row, "runs", test->runs);
    row_count(&row, "failures", test->failures);
    row_count(&row, "flips", test->flips);
    row_count(&row, "retries", test->retries);
    row_text(&row, "last_status", status_name(test->last_status));
    row_seconds(&row, "median", test->median);
    row_seconds(&row, "p95", test->p95);
    return row;
}

static void add_csv_row(struct writer *writer, enum row_syntax syntax, const struct ranked_test *test, bool with_env)
{
    struct row row = begin_row(writer, syntax, test);
    if (with_env)
        row_text(&row, "env", test->track->env);
    row_end(&row);
}

void history_write_csv(struct writer *writer, const struct ranking *ranking)
{
    /* Programs rely on the columns, so one is added only where rows could not be told apart without it. */
    bool with_env = false;
    for (size_t i = 0; i < ranking->history->track_count; i++)
        with_env |= ranking->history->tracks[i].env != NULL;
    add_csv_row(writer, ROW_CSV_HEADER, &(struct ranked_test){.track = &(struct track){0}}, with_env);
    for (size_t i = 0; i < ranking->count; i++)
        add_csv_row(writer, ROW_CSV, &ranking->tests[i], with_env);
}

void history_write_jsonl(struct writer *writer, const struct ranking *ranking)
{
    for (size_t i = 0; i < ranking->count; i++) {
        const struct ranked_test *test = &ranking->tests[i];
        struct row row = begin_row(writer, ROW_JSON, test);
        row_text(&row, "env", test->track->env);
        row_text(&row, "trend", trend_name(test->trend));
        row_text(&row, "since", trend_names_column(test) ? ranking->history->columns[test->since].source : NULL);
        row_end(&row);
    }
}
