/* The push parser: decodes, recognises what kind of source it has, and enforces the limits. */
#include "parser/parser.h"

#include "analysis/settle.h"
#include "base/decoder.h"
#include "base/memory.h"
#include "base/pattern.h"
#include "base/utf8.h"
#include "parser/log_reader.h"
#include "parser/patch.h"
#include "read/jsonl_read.h"
#include "read/junit_read.h"

#include <inttypes.h>
#include <stdlib.h>

/* The last accepts anything. */
static const struct source_reader *const readers[] = {&jsonl_reader, &junit_reader, &log_reader};

struct tg_parser {
    struct reading reading;
    struct buffer source;
    struct buffer head;                 /* bytes that wait for an encoding and a reader to be chosen */
    struct decoder *decoder;            /* NULL for UTF-8 */
    const struct source_reader *reader; /* NULL until then */
    unsigned abandoned_patterns;        /* as pattern_take_abandoned gives them */
    void *state;
    bool is_patch; /* the reader gets none of it */
    struct input_usage *usage;
    struct input_usage own_usage;
    enum tg_error error;
};

enum tg_error input_usage_add(struct input_usage *usage, uint64_t bytes, const char *source, const tg_options *options)
{
    usage->bytes += bytes;
    if (usage->bytes <= options->max_input)
        return TG_OK;
    diagnose(options, TG_SEVERITY_ERROR, source, 0,
             "input is larger than %" PRIu64 " bytes; --max-input raises the limit", options->max_input);
    return TG_ERROR_LIMIT;
}

static enum tg_error count_tests(tg_parser *parser)
{
    parser->usage->tests += parser->reading.tests_made;
    parser->reading.tests_made = 0;
    if (parser->usage->tests <= MOST_TESTS)
        return TG_OK;
    diagnose(parser->reading.options, TG_SEVERITY_ERROR, parser->reading.source, 0,
             "input holds more than 10 million tests; split it");
    return TG_ERROR_LIMIT;
}

static enum tg_error feed_reader(tg_parser *parser, struct span text)
{
    const size_t failures = memory_failures();
    const enum tg_error error = parser->is_patch ? TG_OK : parser->reader->feed(parser->state, text);
    if (memory_failures() != failures)
        return TG_ERROR_MEMORY;
    return error == TG_OK ? count_tests(parser) : error;
}

static enum tg_error decode(tg_parser *parser, struct span bytes)
{
    const size_t step = parser->decoder ? READING_BLOCK : bytes.length;
    enum tg_error error = TG_OK;
    for (; error == TG_OK && bytes.length; bytes = span_from(bytes, step))
        error = feed_reader(parser, decoder_read(parser->decoder, span_head(bytes, step), false));
    return error;
}

static const struct source_reader *reader_for(const tg_parser *parser, struct span head)
{
    size_t choice = parser->reading.options->live ? COUNT_OF(readers) - 1 : 0;
    while (choice + 1 < COUNT_OF(readers) && !readers[choice]->recognises(span_head(head, SOURCE_HEAD)))
        choice++;
    return readers[choice];
}

/* The encoding option is for logs. JSON Lines is UTF-8, and JUnit declares its own. */
static enum tg_error start_reader(tg_parser *parser)
{
    struct span head = buffer_span(&parser->head);
    const char *encoding = encoding_take_mark(&head);
    parser->reading.has_mark = encoding != NULL;
    if (!encoding && parser->reading.options->encoding && reader_for(parser, head) == &log_reader)
        encoding = parser->reading.options->encoding;
    parser->decoder = decoder_new(encoding);
    head = decoder_read(parser->decoder, head, false);
    const struct source_reader *reader = reader_for(parser, head);
    parser->state = reader->open(&parser->reading);
    if (!parser->state)
        return TG_ERROR_MEMORY;
    parser->reader = reader;
    parser->is_patch = reader == &log_reader && is_patch(parser->reading.source, span_head(head, SOURCE_HEAD));
    return feed_reader(parser, head);
}

static enum tg_error read_bytes(tg_parser *parser, struct span bytes)
{
    if (parser->reader)
        return decode(parser, bytes);
    const size_t wanted = parser->reading.options->live ? LONGEST_BYTE_ORDER_MARK : SOURCE_HEAD;
    const struct span more = span_head(bytes, wanted - parser->head.length);
    buffer_add(&parser->head, more);
    if (parser->head.length < wanted)
        return TG_OK;
    const enum tg_error error = start_reader(parser);
    return error == TG_OK ? decode(parser, span_from(bytes, more.length)) : error;
}

tg_parser *tg_parser_new(const char *source, const tg_options *options)
{
    const size_t failures = memory_failures();
    tg_parser *parser = memory_new(1, sizeof *parser);
    if (!parser)
        return NULL;
    utf8_add_repaired(&parser->source, span_of(source ? source : "-"));
    parser->reading = (struct reading){
        .options = options_or_defaults(options), .source = buffer_text(&parser->source), .report = tg_report_new()};
    parser->usage = &parser->own_usage;
    if (memory_failures() == failures)
        return parser;
    tg_parser_free(parser);
    return NULL;
}

void parser_attach(tg_parser *parser, struct input_usage *usage, tg_report_fn *receiver, void *user)
{
    parser->usage = usage;
    parser->reading.receiver = receiver;
    parser->reading.receiver_user = user;
}

enum tg_error tg_parser_feed(tg_parser *parser, const void *bytes, size_t size)
{
    const size_t failures = memory_failures();
    if (parser->error == TG_OK)
        parser->error = input_usage_add(parser->usage, size, parser->reading.source, parser->reading.options);
    pattern_take_abandoned();
    if (parser->error == TG_OK)
        parser->error = read_bytes(parser, (struct span){bytes, size});
    parser->abandoned_patterns |= pattern_take_abandoned();
    if (memory_failures() != failures)
        parser->error = TG_ERROR_MEMORY;
    return parser->error;
}

/* A user's pattern that gave up stops matching, so the log was misread. One of ours has missed only one line. */
static enum tg_error report_abandoned_patterns(const tg_parser *parser)
{
    const struct reading *reading = &parser->reading;
    const unsigned kinds = parser->abandoned_patterns | pattern_take_abandoned();
    if (kinds & 1U << PATTERN_BYTES)
        diagnose(reading->options, TG_SEVERITY_WARNING, reading->source, 0,
                 "a line was too hard to match within PCRE2's limits, and may have been misread");
    const char *option = (kinds & 1U << PATTERN_USER) ? "--env-pattern" : NULL;
    if (kinds & 1U << PATTERN_USER_PREFIX)
        option = "--strip-prefix";
    if (option)
        diagnose(reading->options, TG_SEVERITY_ERROR, reading->source, 0, "%s backtracks too much; simplify it",
                 option);
    return option ? TG_ERROR_INPUT : TG_OK;
}

static enum tg_error read_to_end(tg_parser *parser)
{
    pattern_take_abandoned();
    enum tg_error error = parser->reader ? TG_OK : start_reader(parser);
    if (error == TG_OK && parser->decoder)
        error = feed_reader(parser, decoder_read(parser->decoder, NO_SPAN, true));
    if (error == TG_OK)
        error = parser->reader->finish(parser->state);
    if (error == TG_OK && parser->reader == &log_reader)
        error = report_abandoned_patterns(parser);
    const struct tg_report *report = parser->reading.report;
    if (error == TG_OK && !report->runs.count && !report->empty_logs && parser->reader == &log_reader)
        report_add_empty_log(parser->reading.report, parser->reading.source);
    report_settle(&parser->reading);
    return error == TG_OK ? count_tests(parser) : error;
}

static void close_reader(tg_parser *parser)
{
    if (parser->reader)
        parser->reader->close(parser->state);
    parser->reader = NULL;
}

enum tg_error tg_parser_finish(tg_parser *parser, tg_report **report)
{
    const size_t failures = memory_failures();
    enum tg_error error = parser->error == TG_OK ? read_to_end(parser) : parser->error;
    if (memory_failures() != failures)
        error = TG_ERROR_MEMORY;
    close_reader(parser);
    parser->error = TG_ERROR_ARGUMENT;
    *report = NULL;
    if (error != TG_OK && error != TG_ERROR_INPUT)
        return error;
    *report = parser->reading.report;
    parser->reading.report = NULL;
    if (!parser->reading.receiver)
        report_warn(*report, parser->reading.options);
    return error;
}

void tg_parser_free(tg_parser *parser)
{
    if (!parser)
        return;
    close_reader(parser);
    tg_report_free(parser->reading.report);
    decoder_free(parser->decoder);
    buffer_free(&parser->head);
    buffer_free(&parser->source);
    free(parser);
}
