#include "parser/read_ahead.h"

#include "base/libxml.h"
#include "base/memory.h"
#include "input/decompress.h"
#include "input/unpack.h"
#include "os/files.h"

#include <unistd.h>

struct early_warning {
    const char *source;
    size_t line;
    const char *message;
    struct early_warning *next;
};

void read_ahead_start_up(void)
{
    xmlInitParser();
}

/* An error needs no keeping: the parser returns it as well. */
static void keep_warning(void *user, enum tg_severity severity, const char *source, size_t line, const char *message)
{
    struct read_ahead *ahead = user;
    struct arena *arena = &ahead->arena;
    struct early_warning *warning = severity == TG_SEVERITY_WARNING ? arena_new(arena, 1, sizeof *warning) : NULL;
    if (!warning)
        return;
    *warning =
        (struct early_warning){arena_text(arena, span_of(source)), line, arena_text(arena, span_of(message)), NULL};
    *(ahead->warnings ? &ahead->last_warning->next : &ahead->warnings) = warning;
    ahead->last_warning = warning;
}

/* A stored report of many logs hands them over one by one, and holding them all would take any amount of memory. */
static enum tg_error give_up(void *user, tg_report *report)
{
    (void)user;
    tg_report_free(report);
    return TG_ERROR_LIMIT;
}

static void parse(struct read_ahead *ahead, struct bytes *bytes, const char *source)
{
    tg_options options = *ahead->options;
    tg_options_on_diagnostic(&options, keep_warning, ahead);
    tg_options_on_ending(&options, NULL, NULL);
    tg_parser *parser = is_compressed(bytes) || is_archive(bytes) ? NULL : tg_parser_new(source, &options);
    if (!parser)
        return;
    parser_attach(parser, &ahead->usage, give_up, NULL);
    struct span block = bytes_next(bytes);
    while (block.length && !*ahead->is_unwanted && tg_parser_feed(parser, block.start, block.length) == TG_OK)
        block = bytes_next(bytes);
    if (!block.length && !bytes->problem && tg_parser_finish(parser, &ahead->report) != TG_OK)
        read_ahead_free(ahead);
    tg_parser_free(parser);
}

static void read_source(struct read_ahead *ahead, struct bytes *bytes, const char *source)
{
    const size_t failures = memory_failures();
    struct bytes content = {0};
    struct decompressor *decompressor = is_compressed(bytes) ? decompressor_new(bytes, &content) : NULL;
    parse(ahead, decompressor ? &content : bytes, source);
    bytes_free(&content);
    decompressor_free(decompressor);
    bytes_free(bytes);
    if (memory_failures() != failures)
        read_ahead_free(ahead);
}

struct file {
    int descriptor;
    char block[READING_BLOCK];
};

static struct span read_block(void *producer, const char **problem)
{
    struct file *file = producer;
    const ptrdiff_t length = read(file->descriptor, file->block, sizeof file->block);
    if (length < 0)
        *problem = "unreadable";
    return length > 0 ? (struct span){file->block, (size_t)length} : NO_SPAN;
}

void read_ahead_file(struct read_ahead *ahead, const char *path)
{
    struct file_status status;
    if (*ahead->is_unwanted || !path_status(path, &status) || status.kind != KIND_REGULAR ||
        status.size > ahead->options->max_input)
        return;
    struct file file;
    file.descriptor = open_to_read(path);
    if (file.descriptor < 0)
        return;
    read_source(ahead, &(struct bytes){.produce = read_block, .producer = &file}, path);
    close(file.descriptor);
}

static struct span take_block(void *producer, const char **problem)
{
    (void)problem;
    struct span *rest = producer;
    const struct span block = span_head(*rest, READING_BLOCK);
    *rest = span_from(*rest, block.length);
    return block;
}

void read_ahead_bytes(struct read_ahead *ahead, struct span content, const char *source)
{
    read_source(ahead, &(struct bytes){.produce = take_block, .producer = &content}, source);
}

struct tg_report *read_ahead_take(struct read_ahead *ahead, struct input_usage *usage)
{
    const struct input_usage total = {usage->bytes + ahead->usage.bytes, usage->tests + ahead->usage.tests};
    struct tg_report *report = ahead->report;
    if (!report || total.bytes > ahead->options->max_input || total.tests > MOST_TESTS)
        return NULL;
    *usage = total;
    for (const struct early_warning *warning = ahead->warnings; warning; warning = warning->next)
        diagnose(ahead->options, TG_SEVERITY_WARNING, warning->source, warning->line, "%s", warning->message);
    ahead->report = NULL;
    return report;
}

void read_ahead_free(struct read_ahead *ahead)
{
    tg_report_free(ahead->report);
    ahead->report = NULL;
    ahead->warnings = NULL;
    arena_free(&ahead->arena);
}
