#include "write/rows.h"

#include "base/memory.h"
#include "write/visible.h"

#include <stdlib.h>

struct rows rows_as_json(struct writer *writer)
{
    return (struct rows){.writer = writer};
}

struct rows rows_as_csv(struct writer *writer, const char *columns)
{
    return (struct rows){.writer = writer, .columns = columns};
}

void rows_add_header(const struct rows *rows)
{
    buffer_format(&rows->writer->text, "%s\n", rows->columns);
}

struct fields rows_start(struct rows *rows)
{
    return rows->columns ? fields_as_cells(&rows->values, &rows->cells) : fields_as_json(&rows->writer->text);
}

/* Spreadsheets look past leading blanks. A lone "-", the name of standard input, is no formula. */
static bool is_formula(struct span text)
{
    while (span_starts_among(text, " \t\r\n"))
        text = span_from(text, 1);
    return span_starts_among(text, "=+-@");
}

static void add_cell(struct buffer *out, const char *text)
{
    struct span rest = span_of(text);
    if (!rest.length)
        return;
    const bool quoted = strpbrk(text, ",\"");
    if (quoted)
        buffer_add_byte(out, '"');
    if (is_formula(rest) && !span_is(rest, "-"))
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

static void pick_columns(struct rows *rows, const struct fields *fields)
{
    rows->picked = memory_new(strlen(rows->columns) + 1, sizeof *rows->picked);
    for (struct span rest = span_of(rows->columns), column; rows->picked && span_split(&rest, ',', &column);)
        rows->picked[rows->column_count++] = fields_find(fields, column);
}

/* A row of one empty cell is quoted, since readers pass over an empty line. */
static void add_cells(struct rows *rows, const struct fields *fields)
{
    struct buffer *out = &rows->writer->text;
    const size_t start = out->length;
    if (!rows->picked)
        pick_columns(rows, fields);
    for (size_t i = 0; i < rows->column_count; i++) {
        if (i)
            buffer_add_byte(out, ',');
        add_cell(out, fields_cell(fields, rows->picked[i]));
    }
    if (out->length == start)
        buffer_add_text(out, "\"\"");
}

void rows_end(struct rows *rows, struct fields *fields)
{
    fields_end(fields);
    if (rows->columns)
        add_cells(rows, fields);
    buffer_add_byte(&rows->writer->text, '\n');
    writer_drain(rows->writer);
}

void rows_free(struct rows *rows)
{
    buffer_free(&rows->values);
    free(rows->picked);
    rows->picked = NULL;
}
