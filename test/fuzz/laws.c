#include "laws.h"

#include <libxml/parser.h>
#include <stdlib.h>

tg_report *laws_parse(struct span log, size_t step, const tg_options *options)
{
    tg_parser *parser = tg_parser_new("log", options);
    if (!parser)
        abort();
    for (; log.length; log = span_from(log, step))
        tg_parser_feed(parser, log.start, span_head(log, step).length);
    tg_report *report = NULL;
    tg_parser_finish(parser, &report);
    tg_parser_free(parser);
    return report;
}

char *laws_write(const tg_report *report, enum tg_format format, const tg_options *options)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream || (report && tg_report_write(report, format, stream, options) != TG_OK) || fclose(stream) != 0)
        abort();
    return text;
}

static bool reads_as(struct span log, size_t step, const tg_options *options, const char *expected)
{
    tg_report *report = laws_parse(log, step, options);
    char *text = laws_write(report, TG_FORMAT_JSONL, options);
    const bool is_same = strcmp(text, expected) == 0;
    free(text);
    tg_report_free(report);
    return is_same;
}

static const char *check_junit(const tg_report *report, const tg_options *options)
{
    char *text = laws_write(report, TG_FORMAT_JUNIT, options);
    xmlDocPtr document = xmlReadMemory(text, (int)strlen(text), NULL, NULL, XML_PARSE_NONET | XML_PARSE_NOERROR);
    bool has_failed = false;
    for (size_t i = 0; i < tg_report_run_count(report); i++)
        has_failed |= tg_run_failed(tg_report_run(report, i));
    const bool is_red = strstr(text, "<failure ") || strstr(text, "<error ");
    const char *const broken = !document               ? "JUnit is not well-formed"
                               : has_failed && !is_red ? "JUnit is greener than the run"
                                                       : NULL;
    xmlFreeDoc(document);
    free(text);
    return broken;
}

static const char *check_report(struct span log, unsigned choice, const tg_report *report, const tg_options *options)
{
    char *stored = laws_write(report, TG_FORMAT_JSONL, options);
    const char *broken = NULL;
    if (!reads_as(log, 1 + choice / 8 % 97, options, stored))
        broken = "the size of the pieces changed the result";
    else if (!reads_as(span_of(stored), SIZE_MAX, options, stored))
        broken = "JSON Lines did not survive a round trip";
    free(stored);
    if (broken || !report)
        return broken;
    for (enum tg_format format = TG_FORMAT_CSV; tg_format_supports(format, TG_USE_REPORT); format++)
        if (format != TG_FORMAT_JSONL && (format != TG_FORMAT_HTML || choice % 16 == 0))
            free(laws_write(report, format, options));
    return check_junit(report, options);
}

const char *laws_check(struct span log, unsigned choice)
{
    tg_options *options = tg_options_new();
    if (!options)
        abort();
    tg_options_set(options, TG_OPTION_CAPTURE, choice & 1 ? "all" : "failed");
    tg_options_set(options, TG_OPTION_MAX_OUTPUT, choice & 2 ? "37" : "64K");
    tg_options_set(options, TG_OPTION_JUNIT_FAMILY, choice & 4 ? "xunit1" : "xunit2");
    tg_options_set(options, TG_OPTION_EXPLAIN, choice % 3 ? "no" : "yes");
    tg_report *report = laws_parse(log, SIZE_MAX, options);
    const char *const broken = check_report(log, choice, report, options);
    tg_report_free(report);
    tg_options_free(options);
    return broken;
}
