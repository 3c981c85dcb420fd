#include "write/csv.h"

#include "write/junit_suite.h"
#include "write/records.h"

static struct rows rows_of(struct writer *writer, enum row_kind kind)
{
    return rows_as_csv(writer, writer->options->columns ? writer->options->columns : columns_default(kind));
}

void csv_write_rows(struct writer *writer, const struct tg_report *report)
{
    struct rows rows = rows_of(writer, ROW_TEST);
    struct buffer scratch = {0};
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        struct made_up_case made_up;
        for (struct junit_suite suite = junit_suite_of(run, false); suite.taken < suite.case_count;) {
            struct fields fields = rows_start(&rows);
            record_add_test(&fields, run, junit_suite_next(&suite, &made_up), &scratch);
            fields_add_text(&fields, "runner", run->runner->name);
            fields_add_text(&fields, "state", state_name(run->state));
            fields_add_text(&fields, "note", run->note);
            rows_end(&rows, &fields);
        }
    }
    buffer_free(&scratch);
    rows_free(&rows);
}

void csv_write(struct writer *writer, const struct tg_report *report)
{
    const struct rows rows = rows_of(writer, ROW_TEST);
    rows_add_header(&rows);
    csv_write_rows(writer, report);
}

void csv_write_triage(struct writer *writer, const struct tg_triage *triage)
{
    struct rows rows = rows_of(writer, triage_row_kind(triage));
    rows_add_header(&rows);
    records_of_triage(&rows, triage);
    rows_free(&rows);
}

bool csv_check_columns(const tg_options *options, enum row_kind kind)
{
    for (struct span rest = span_of(options->columns), column; span_split(&rest, ',', &column);) {
        if (columns_have(kind, column))
            continue;
        diagnose(options, TG_SEVERITY_ERROR, "--columns", 0, "under --by %s a row has no \"%.*s\"; it has %s",
                 row_kind_name(kind), (int)column.length, column.start, columns_available(kind));
        return false;
    }
    return true;
}
