#include "write/csv.h"

#include "write/records.h"
#include "write/visible.h"

/* Spreadsheets look past leading blanks. A lone "-", the name of standard input, is no formula. */
static bool is_formula(struct span text)
{
    const struct span start = span_from(text, span_count_leading(text, " \t\r\n"));
    return span_starts_among(start, "=+-@") && !span_is(text, "-");
}

void csv_add_text(struct buffer *out, const char *text)
{
    struct span rest = span_of(text);
    const bool quoted = text && strpbrk(text, ",\"");
    if (quoted)
        buffer_add_byte(out, '"');
    if (is_formula(rest))
        buffer_add_byte(out, '\'');
    for (size_t quote = 0; quoted && (quote = span_find_byte(rest, '"')) != NOT_FOUND;) {
        visible_add(out, span_head(rest, quote));
        buffer_add_text(out, "\"\"");
        rest = span_from(rest, quote + 1);
    }
    visible_add(out, rest);
    if (quoted)
        buffer_add_byte(out, '"');
}

void csv_add_seconds(struct buffer *out, double seconds)
{
    if (seconds >= 0)
        json_add_seconds(out, seconds);
}

static void add_test(struct buffer *out, const struct tg_test *test)
{
    const char *const cells[] = {test->id, test->classname, test->name, status_name(test->status)};
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
        csv_add_text(out, cells[i]);
        buffer_add_byte(out, ',');
    }
    csv_add_seconds(out, test->duration);
    buffer_add_byte(out, ',');
    csv_add_text(out, test->extra->message);
    buffer_add_byte(out, ',');
    if (test->line)
        buffer_add_count(out, test->line);
    buffer_add_byte(out, '\n');
}

/* Rows whose cells are picked from a record. */
struct picker {
    struct writer *writer;
    const char *columns;
    struct buffer values;
    struct cells cells;
};

static struct fields start_row(void *user)
{
    struct picker *picker = user;
    return fields_as_cells(&picker->values, &picker->cells);
}

/* A row of one empty cell is quoted, since readers pass over an empty line. */
static void end_row(void *user, struct fields *fields)
{
    const struct picker *picker = user;
    struct buffer *out = &picker->writer->text;
    const size_t start = out->length;
    fields_end(fields);
    for (struct span rest = span_of(picker->columns), column; span_split(&rest, ',', &column);) {
        csv_add_text(out, fields_cell(fields, column));
        buffer_add_text(out, rest.length ? "," : "");
    }
    buffer_add_text(out, out->length == start ? "\"\"\n" : "\n");
    writer_drain(picker->writer);
}

static void add_chosen_columns(struct writer *writer, const struct tg_report *report)
{
    struct picker picker = {.writer = writer, .columns = writer->options->columns};
    struct buffer scratch = {0};
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        for (size_t t = 0; t < run->test_count; t++) {
            struct fields fields = start_row(&picker);
            record_add_test_opening(&fields, run);
            record_add_test(&fields, run, run->tests[t], &scratch);
            fields_add_text(&fields, "runner", run->runner->name);
            fields_add_text(&fields, "state", state_name(run->state));
            fields_add_text(&fields, "note", run->note);
            end_row(&picker, &fields);
        }
    }
    buffer_free(&picker.values);
    buffer_free(&scratch);
}

/* The same cells as add_chosen_columns would give, at a fraction of its cost. */
static void add_default_columns(struct writer *writer, const struct tg_report *report)
{
    struct buffer opening = {0};
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        opening.length = 0;
        csv_add_text(&opening, run->source);
        buffer_format(&opening, ",%zu,%s,", run->number, state_name(run->state));
        for (size_t t = 0; t < run->test_count; t++) {
            buffer_add(&writer->text, buffer_span(&opening));
            add_test(&writer->text, run->tests[t]);
            writer_drain(writer);
        }
    }
    buffer_free(&opening);
}

void csv_write_rows(struct writer *writer, const struct tg_report *report)
{
    (writer->options->columns ? add_chosen_columns : add_default_columns)(writer, report);
}

static const char *columns_for(const tg_options *options, enum row_kind kind)
{
    return options->columns ? options->columns : columns_default(kind);
}

void csv_write(struct writer *writer, const struct tg_report *report)
{
    buffer_format(&writer->text, "%s\n", columns_for(writer->options, ROW_TEST));
    csv_write_rows(writer, report);
}

void csv_write_triage(struct writer *writer, const struct tg_triage *triage)
{
    struct picker picker = {.writer = writer, .columns = columns_for(writer->options, triage_row_kind(triage))};
    buffer_format(&writer->text, "%s\n", picker.columns);
    records_of_triage(triage, &(struct record_sink){start_row, end_row, &picker});
    buffer_free(&picker.values);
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
