/* The push parser: decodes, recognises what kind of source it has, and enforces the limits. */
#include "parser/parser.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "input/decoder.h"
#include "parser/log_reader.h"
#include "read/jsonl_read.h"
#include "read/junit_read.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_TESTS = 10000000 };

/* The last accepts anything. */
static const struct source_reader *const readers[] = {&jsonl_reader, &junit_reader, &log_reader};

struct tg_parser {
    struct reading reading;
    struct buffer source;
    struct decoder *decoder;
    struct buffer head;                 /* text that waits for a reader to be chosen */
    const struct source_reader *reader; /* NULL until then */
    void *state;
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
    const enum tg_error error = parser->reader->feed(parser->state, text);
    if (memory_failures() != failures)
        return TG_ERROR_MEMORY;
    return error == TG_OK ? count_tests(parser) : error;
}

static enum tg_error choose_reader(tg_parser *parser)
{
    const struct span head = buffer_span(&parser->head);
    size_t choice = parser->reading.options->live ? COUNT_OF(readers) - 1 : 0;
    while (choice + 1 < COUNT_OF(readers) && !readers[choice]->recognises(span_head(head, SOURCE_HEAD)))
        choice++;
    parser->state = readers[choice]->open(&parser->reading);
    if (!parser->state)
        return TG_ERROR_MEMORY;
    parser->reader = readers[choice];
    return feed_reader(parser, head);
}

static enum tg_error read_text(void *user, struct span text)
{
    tg_parser *parser = user;
    if (parser->reader)
        return feed_reader(parser, text);
    buffer_add(&parser->head, text);
    return parser->head.length < SOURCE_HEAD && !parser->reading.options->live ? TG_OK : choose_reader(parser);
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
    parser->decoder = decoder_new(read_text, parser);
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
    if (parser->error == TG_OK)
        parser->error = decoder_feed(parser->decoder, (struct span){bytes, size}, false);
    if (memory_failures() != failures)
        parser->error = TG_ERROR_MEMORY;
    return parser->error;
}

static enum tg_error read_to_end(tg_parser *parser)
{
    enum tg_error error = decoder_feed(parser->decoder, NO_SPAN, true);
    if (error == TG_OK && !parser->reader)
        error = choose_reader(parser);
    if (error == TG_OK)
        error = parser->reader->finish(parser->state);
    if (error == TG_OK && !parser->reading.report->runs.count && parser->reader == &log_reader)
        report_add_empty_log(parser->reading.report, parser->reading.source);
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
