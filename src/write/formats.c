/* The table of formats, and the public functions that write a report through it. */
#include "base/memory.h"
#include "write/compare/compare.h"
#include "write/csv.h"
#include "write/ctrf.h"
#include "write/explain.h"
#include "write/github.h"
#include "write/html.h"
#include "write/ids.h"
#include "write/jsonl.h"
#include "write/junit.h"
#include "write/markdown.h"
#include "write/summary.h"

typedef void report_writer(struct writer *writer, const struct tg_report *report);

static const struct format {
    const char *name;
    const char *extensions[2];
    report_writer *write;
    report_writer *write_more; /* NULL if the format needs all runs at once */
} formats[] = {
    [TG_FORMAT_JUNIT] = {"junit", {".xml"}, junit_write, NULL},
    [TG_FORMAT_CSV] = {"csv", {".csv"}, csv_write, csv_write_rows},
    [TG_FORMAT_JSONL] = {"jsonl", {".jsonl", ".ndjson"}, jsonl_write, jsonl_write},
    [TG_FORMAT_SUMMARY] = {"summary", {".txt"}, summary_write, NULL},
    [TG_FORMAT_IDS] = {"ids", {NULL}, ids_write, ids_write},
    [TG_FORMAT_MARKDOWN] = {"markdown", {".md"}, markdown_write, NULL},
    [TG_FORMAT_HTML] = {"html", {".html", ".htm"}, html_write, NULL},
    [TG_FORMAT_CTRF] = {"ctrf", {".json"}, ctrf_write, NULL},
    [TG_FORMAT_GITHUB] = {"github", {NULL}, github_write, NULL},
    [TG_FORMAT_EXPLAIN] = {"explain", {NULL}, explain_write, explain_write},
};

bool tg_format_find(const char *name, enum tg_format *format)
{
    const struct span wanted = span_of(name);
    for (size_t i = 0; wanted.length && i < COUNT_OF(formats); i++) {
        if (span_is(wanted, formats[i].name) || span_is(wanted, formats[i].extensions[0]) ||
            span_is(wanted, formats[i].extensions[1])) {
            *format = (enum tg_format)i;
            return true;
        }
    }
    return false;
}

bool tg_format_supports(enum tg_format format, enum tg_use use)
{
    if ((size_t)format >= COUNT_OF(formats))
        return false;
    if (use == TG_USE_MORE)
        return formats[format].write_more != NULL;
    return use == TG_USE_REPORT || compare_supports(format, use);
}

static enum tg_error write_with(report_writer *write, const tg_report *report, FILE *stream, const tg_options *options)
{
    struct writer writer = writer_open(stream, options);
    write(&writer, report);
    return writer_close(&writer);
}

enum tg_error tg_report_write(const tg_report *report, enum tg_format format, FILE *stream, const tg_options *options)
{
    if (!tg_format_supports(format, TG_USE_REPORT))
        return TG_ERROR_ARGUMENT;
    return write_with(formats[format].write, report, stream, options);
}

enum tg_error tg_report_write_more(const tg_report *report, enum tg_format format, FILE *stream,
                                   const tg_options *options)
{
    if (!tg_format_supports(format, TG_USE_MORE))
        return TG_ERROR_ARGUMENT;
    return write_with(formats[format].write_more, report, stream, options);
}
