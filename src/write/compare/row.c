#include "write/compare/row.h"

#include "write/csv.h"
#include "write/json.h"

struct row row_begin(struct writer *writer, enum row_syntax syntax, const char *type)
{
    struct row row = {writer, syntax, false};
    if (syntax == ROW_JSON) {
        buffer_add_byte(&writer->text, '{');
        row_text(&row, "type", type);
    }
    return row;
}

/* Returns whether a value is to follow. */
static bool begin_cell(struct row *row, const char *key)
{
    struct buffer *out = &row->writer->text;
    if (row->begun)
        buffer_add_byte(out, ',');
    row->begun = true;
    if (row->syntax == ROW_CSV_HEADER) {
        buffer_add_text(out, key);
    } else if (row->syntax == ROW_JSON) {
        json_add_text(out, key);
        buffer_add_byte(out, ':');
    }
    return row->syntax != ROW_CSV_HEADER;
}

void row_text(struct row *row, const char *key, const char *text)
{
    if (begin_cell(row, key))
        (row->syntax == ROW_JSON ? json_add_text : csv_add_text)(&row->writer->text, text);
}

void row_count(struct row *row, const char *key, size_t count)
{
    if (begin_cell(row, key))
        buffer_add_count(&row->writer->text, count);
}

void row_seconds(struct row *row, const char *key, double seconds)
{
    if (begin_cell(row, key))
        (row->syntax == ROW_JSON ? json_add_seconds : csv_add_seconds)(&row->writer->text, seconds);
}

void row_line(struct row *row, const char *key, size_t line)
{
    if (line)
        row_count(row, key, line);
    else
        row_text(row, key, NULL);
}

void row_end(struct row *row)
{
    buffer_add_text(&row->writer->text, row->syntax == ROW_JSON ? "}\n" : "\n");
    writer_drain(row->writer);
}
