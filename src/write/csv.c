#include "write/csv.h"

#include "write/json.h"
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

void csv_write_rows(struct writer *writer, const struct tg_report *report)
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

void csv_write(struct writer *writer, const struct tg_report *report)
{
    buffer_add_text(&writer->text, "source,run,state,id,classname,name,status,duration,message,line\n");
    csv_write_rows(writer, report);
}
