/* The table of formats, and the public functions that write a report through it. */
#include "analysis/triage.h"
#include "base/memory.h"
#include "write/brief.h"
#include "write/compare/compare.h"
#include "write/csv.h"
#include "write/ctrf.h"
#include "write/deselect.h"
#include "write/explain.h"
#include "write/github.h"
#include "write/html.h"
#include "write/ids.h"
#include "write/jsonl.h"
#include "write/junit.h"
#include "write/markdown.h"
#include "write/summary.h"
#include "write/triage_text.h"

typedef void report_writer(struct writer *writer, const struct tg_report *report);

static const struct format {
    const char *name;
    const char *extensions[2];
    report_writer *write;
    report_writer *write_more; /* NULL if the format needs all runs at once */
    void (*write_triage)(struct writer *writer, const struct tg_triage *triage); /* or NULL */
} formats[] = {
    [TG_FORMAT_JUNIT] = {"junit", {".xml"}, junit_write, NULL, NULL},
    [TG_FORMAT_CSV] = {"csv", {".csv"}, csv_write, csv_write_rows, csv_write_triage},
    [TG_FORMAT_JSONL] = {"jsonl", {".jsonl", ".ndjson"}, jsonl_write, jsonl_write, jsonl_write_triage},
    [TG_FORMAT_SUMMARY] = {"summary", {".txt"}, summary_write, NULL, summary_write_triage},
    [TG_FORMAT_IDS] = {"ids", {NULL}, ids_write, ids_write, NULL},
    [TG_FORMAT_MARKDOWN] = {"markdown", {".md"}, markdown_write, NULL, markdown_write_triage},
    [TG_FORMAT_HTML] = {"html", {".html", ".htm"}, html_write, NULL, NULL},
    [TG_FORMAT_CTRF] = {"ctrf", {".json"}, ctrf_write, NULL, NULL},
    [TG_FORMAT_GITHUB] = {"github", {NULL}, github_write, NULL, NULL},
    [TG_FORMAT_EXPLAIN] = {"explain", {NULL}, explain_write, explain_write, NULL},
    [TG_FORMAT_BRIEF] = {"brief", {NULL}, brief_write, NULL, NULL},
    [TG_FORMAT_DESELECT] = {"deselect", {NULL}, deselect_write, NULL, NULL},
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
    if (use == TG_USE_TRIAGE)
        return formats[format].write_triage != NULL;
    return use == TG_USE_REPORT || compare_supports(format, use);
}

static bool can_write(enum tg_format format, enum tg_use use, const tg_options *options, enum row_kind kind)
{
    return tg_format_supports(format, use) &&
           (format != TG_FORMAT_CSV || csv_check_columns(options_or_defaults(options), kind));
}

static enum tg_error write_with(report_writer *write, const tg_report *report, FILE *stream, const tg_options *options)
{
    struct writer writer = writer_open(stream, options);
    write(&writer, report);
    return writer_close(&writer);
}

enum tg_error tg_report_write(const tg_report *report, enum tg_format format, FILE *stream, const tg_options *options)
{
    if (!can_write(format, TG_USE_REPORT, options, ROW_TEST))
        return TG_ERROR_ARGUMENT;
    return write_with(formats[format].write, report, stream, options);
}

enum tg_error tg_report_write_more(const tg_report *report, enum tg_format format, FILE *stream,
                                   const tg_options *options)
{
    if (!can_write(format, TG_USE_MORE, options, ROW_TEST))
        return TG_ERROR_ARGUMENT;
    return write_with(formats[format].write_more, report, stream, options);
}

enum tg_error tg_triage_write(const tg_triage *triage, enum tg_format format, FILE *stream)
{
    const tg_options *options = triage->options;
    const bool has_rows = triage->is_finished && (options->by != ROW_TEST || options->expected);
    if (!has_rows || !can_write(format, TG_USE_TRIAGE, options, triage_row_kind(triage)))
        return TG_ERROR_ARGUMENT;
    struct writer writer = writer_open(stream, options);
    formats[format].write_triage(&writer, triage);
    return writer_close(&writer);
}
