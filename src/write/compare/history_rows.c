#include "write/compare/history_rows.h"

#include "write/compare/row.h"

static void add_standing(struct writer *writer, enum row_syntax syntax, const struct standing *standing)
{
    const struct track *track = standing->track;
    struct row row = row_begin(writer, syntax, "history");
    row_text(&row, "id", track->id);
    row_text(&row, "classname", track->classname);
    row_text(&row, "name", track->name);
    row_count(&row, "runs", track->runs);
    row_count(&row, "failures", track->failures);
    row_count(&row, "flips", track->flips);
    row_count(&row, "retries", track->retries);
    row_text(&row, "last_status", status_name(track->last_status));
    row_seconds(&row, "median", standing->median);
    row_seconds(&row, "p95", standing->p95);
    row_end(&row);
}

void history_write_csv(struct writer *writer, const struct ranking *ranking)
{
    add_standing(writer, ROW_CSV_HEADER, &(struct standing){.track = &(struct track){0}});
    for (size_t i = 0; i < ranking->count; i++)
        add_standing(writer, ROW_CSV, &ranking->standings[i]);
}

void history_write_jsonl(struct writer *writer, const struct ranking *ranking)
{
    for (size_t i = 0; i < ranking->count; i++)
        add_standing(writer, ROW_JSON, &ranking->standings[i]);
}
