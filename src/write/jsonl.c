#include "write/jsonl.h"

#include "write/records.h"

/* Returns the first of the logs that come later than the run at `position`. */
static const struct empty_log *add_empty_logs(struct rows *rows, const struct empty_log *log, size_t position)
{
    for (; log && log->position <= position; log = log->next) {
        if (!log->failure)
            continue;
        struct fields fields = rows_start(rows);
        record_add_empty_log(&fields, log, rows->writer->options);
        rows_end(rows, &fields);
    }
    return log;
}

void jsonl_write(struct writer *writer, const struct tg_report *report)
{
    struct rows rows = rows_as_json(writer);
    struct buffer scratch = {0};
    const struct empty_log *empty = report->empty_logs;
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        empty = add_empty_logs(&rows, empty, r);
        struct fields fields = rows_start(&rows);
        record_add_run(&fields, run, verdict_of_run(writer->options, run).value, writer->options);
        rows_end(&rows, &fields);
        for (size_t t = 0; t < run->test_count; t++) {
            fields = rows_start(&rows);
            record_add_test(&fields, run, run->tests[t], &scratch);
            rows_end(&rows, &fields);
        }
    }
    add_empty_logs(&rows, empty, SIZE_MAX);
    buffer_free(&scratch);
    rows_free(&rows);
}

void jsonl_write_triage(struct writer *writer, const struct tg_triage *triage)
{
    struct rows rows = rows_as_json(writer);
    records_of_triage(&rows, triage);
    rows_free(&rows);
}
