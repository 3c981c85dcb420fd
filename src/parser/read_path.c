/* From a path to reports: walks, opens and unpacks, and gives each source to a parser. */
#include "base/memory.h"
#include "base/utf8.h"
#include "input/decompress.h"
#include "input/job_archive.h"
#include "input/unpack.h"
#include "input/walk.h"
#include "model/reading.h"
#include "os/files.h"
#include "parser/parser.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { BLOCK_SIZE = 65536 };

struct job {
    const tg_options *callers_options;
    const tg_options *options; /* the same, but their diagnostics pass through remember_error */
    struct buffer error;       /* the first that no report holds yet */
    tg_report_fn *receiver;
    tg_read_fn *reader;
    void *user;
    enum tg_error first_error;
    bool stopped; /* by the receiver */

    /* The present file. */
    int descriptor;
    char *block;
    struct input_usage usage;
    bool refused;
};

/* Where some bytes lie within their file. */
struct place {
    const char *source;
    const char *member;          /* NULL outside an archive */
    struct job_archive *archive; /* likewise */
    bool decompressed;
};

static void note(struct job *job, enum tg_error error)
{
    if (job->first_error == TG_OK)
        job->first_error = error;
    job->refused |= error == TG_ERROR_LIMIT || error == TG_ERROR_MEMORY;
}

static void remember_error(void *user, enum tg_severity severity, const char *source, size_t line, const char *message)
{
    struct job *job = user;
    const tg_options *options = job->callers_options;
    if (options->on_diagnostic)
        options->on_diagnostic(options->diagnostic_user, severity, source, line, message);
    if (severity != TG_SEVERITY_ERROR || job->error.length)
        return;
    if (line)
        buffer_format(&job->error, "line %zu: ", line);
    buffer_add_text(&job->error, message);
}

static void say_error(struct job *job, const char *source, const char *problem)
{
    diagnose(job->options, TG_SEVERITY_ERROR, source, 0, "%s", problem);
    note(job, TG_ERROR_INPUT);
}

static enum tg_error hand_over(struct job *job, tg_report *report)
{
    const enum tg_error error = job->receiver(job->user, report);
    if (error != TG_OK) {
        job->first_error = error;
        job->stopped = job->refused = true;
    }
    return error;
}

static enum tg_error deliver(void *user, tg_report *report)
{
    struct job *job = user;
    report_warn(report, job->options);
    return hand_over(job, report);
}

/* Ends `report`, which may be NULL, with a failed run that holds the error, so that what is missing cannot leave it
 * green. The run is incomplete if some of the source was read. */
static void deliver_with_error(struct job *job, tg_report *report, const char *source, enum tg_state state)
{
    if (job->stopped) {
        tg_report_free(report);
        return;
    }
    report = report ? report : tg_report_new();
    if (!report)
        return;
    report_warn(report, job->options);
    struct buffer name = {0};
    utf8_add_repaired(&name, span_of(source));
    struct arena *arena = &report->arena;
    struct tg_run *run = run_new(arena, runner_named("testglean"), arena_text(arena, buffer_span(&name)), 0);
    buffer_free(&name);
    if (run) {
        const struct tg_run *last = report->runs.count ? report->runs.items[report->runs.count - 1] : NULL;
        run->number = last && strcmp(last->source, run->source) == 0 ? last->number + 1 : 1;
        run->state = state;
        run_add_failure(arena, run, "unreadable input",
                        job->error.length ? arena_text(arena, buffer_span(&job->error)) : "out of memory");
        if (!last)
            report->empty_logs = report->last_empty_log = NULL;
        run_list_add(&report->runs, run);
    }
    job->error.length = 0;
    hand_over(job, report);
}

static void fail(struct job *job, const char *source, const char *problem)
{
    say_error(job, source, problem);
    deliver_with_error(job, NULL, source, TG_UNVERIFIED);
}

/* Whether `usage` has room for `bytes` more. */
static bool count_bytes(struct job *job, struct input_usage *usage, uint64_t bytes, const char *source)
{
    const enum tg_error error = input_usage_add(usage, bytes, source, job->options);
    note(job, error);
    if (error != TG_OK)
        deliver_with_error(job, NULL, source, TG_UNVERIFIED);
    return error == TG_OK;
}

static void read_plain(struct job *job, struct bytes *bytes, const struct place *place)
{
    tg_parser *parser = tg_parser_new(place->source, job->options);
    if (!parser) {
        note(job, TG_ERROR_MEMORY);
        deliver_with_error(job, NULL, place->source, TG_UNVERIFIED);
        return;
    }
    parser_attach(parser, &job->usage, deliver, job);
    struct span block = bytes_next(bytes);
    const bool has_text = block.length;
    while (block.length && tg_parser_feed(parser, block.start, block.length) == TG_OK)
        block = bytes_next(bytes);
    /* First, since it explains whatever the reader makes of the sudden end. */
    if (bytes->problem)
        say_error(job, place->source, bytes->problem);
    tg_report *report = NULL;
    const enum tg_error error = tg_parser_finish(parser, &report);
    tg_parser_free(parser);
    note(job, error);

    const bool is_whole = error == TG_OK && !bytes->problem;
    const bool was_read = report && (error == TG_OK ? has_text : report->runs.count > 0);
    const bool waits =
        (is_whole || was_read) && place->archive && job_archive_keeps(place->archive, place->member, report, is_whole);
    if (!is_whole)
        deliver_with_error(job, waits ? NULL : report, place->source, was_read ? TG_INCOMPLETE : TG_UNVERIFIED);
    else if (!waits)
        deliver(job, report);
}

static void read_bytes(struct job *job, struct bytes *bytes, const struct place *place);

static void read_compressed(struct job *job, struct bytes *packed, struct place place)
{
    struct bytes content = {0};
    struct decompressor *decompressor = decompressor_new(packed, &content);
    place.decompressed = true;
    if (decompressor)
        read_bytes(job, &content, &place);
    bytes_free(&content);
    decompressor_free(decompressor);
}

static void read_member(struct job *job, struct bytes *content, const struct place *place)
{
    if (!job_archive_repeats(place->archive, place->member)) {
        read_bytes(job, content, place);
        return;
    }
    struct span block = bytes_next(content);
    while (block.length && count_bytes(job, &job->usage, block.length, place->source))
        block = bytes_next(content);
    if (content->problem)
        fail(job, place->source, content->problem);
}

static void read_archive(struct job *job, struct bytes *bytes, const char *source)
{
    struct unpacker *unpacker = unpacker_new(bytes);
    if (!unpacker)
        return;
    struct job_archive archive = {0};
    struct buffer path = {0};
    const char *name = NULL;
    struct bytes content;
    while (!job->refused && unpacker_next(unpacker, &name, &content)) {
        path.length = 0;
        buffer_format(&path, "%s/%s", source, name);
        /* A header counts as a tar block does, so that endless empty members meet the limit too. */
        if (count_bytes(job, &job->usage, 512, source))
            read_member(job, &content,
                        &(struct place){.source = buffer_text(&path), .member = name, .archive = &archive});
        bytes_free(&content);
    }
    for (tg_report *step; !job->stopped && (step = job_archive_release(&archive));)
        deliver(job, step);
    if (unpacker_problem(unpacker))
        fail(job, source, unpacker_problem(unpacker));
    job_archive_free(&archive);
    buffer_free(&path);
    unpacker_free(unpacker);
}

static void read_bytes(struct job *job, struct bytes *bytes, const struct place *place)
{
    const bool compressed = is_compressed(bytes);
    if (!compressed && !is_archive(bytes))
        read_plain(job, bytes, place);
    else if (compressed ? place->decompressed : place->archive != NULL)
        fail(job, place->source,
             "archives nested too deeply: the limit is a compressed file inside an archive; unpack it first");
    else if (compressed)
        read_compressed(job, bytes, *place);
    else
        read_archive(job, bytes, place->source);
}

static struct span read_block(void *producer, const char **problem)
{
    const struct job *job = producer;
    ptrdiff_t length = 0;
    do
        length = job->reader ? job->reader(job->user, job->descriptor, job->block, BLOCK_SIZE)
                             : read(job->descriptor, job->block, BLOCK_SIZE);
    while (length < 0 && errno == EINTR);
    if (length < 0)
        *problem = strerror(errno);
    return length > 0 ? (struct span){job->block, (size_t)length} : NO_SPAN;
}

static void read_descriptor(struct job *job, const char *source)
{
    job->usage = (struct input_usage){0};
    job->refused = false;
    struct bytes bytes = {.produce = read_block, .producer = job};
    const struct place place = {.source = source};
    struct file_status status;
    if (job->options->live) {
        /* Looking for a magic number would hold back the first lines, and spoil their times. */
        read_plain(job, &bytes, &place);
    } else {
        /* A plain file that is too large can be refused unread. */
        const bool has_size = descriptor_status(job->descriptor, &status) && status.kind == KIND_REGULAR &&
                              !is_compressed(&bytes) && !is_archive(&bytes);
        if (!has_size || count_bytes(job, &(struct input_usage){0}, status.size, source))
            read_bytes(job, &bytes, &place);
    }
    bytes_free(&bytes);
}

static bool read_file(void *user, const char *path, int cause)
{
    struct job *job = user;
    job->descriptor = cause ? -1 : open_to_read(path);
    if (job->descriptor < 0) {
        fail(job, path, strerror(cause ? cause : errno));
        return !job->stopped;
    }
    read_descriptor(job, path);
    close(job->descriptor);
    return !job->stopped;
}

enum tg_error tg_read_path(const char *path, const tg_options *options, tg_report_fn *receiver, tg_read_fn *reader,
                           void *user)
{
    const size_t failures = memory_failures();
    struct job job = {
        .callers_options = options_or_defaults(options), .receiver = receiver, .reader = reader, .user = user};
    tg_options own_options = *job.callers_options;
    tg_options_on_diagnostic(&own_options, remember_error, &job);
    job.options = &own_options;
    job.block = memory_resize(NULL, BLOCK_SIZE, 1);
    if (!job.block)
        return TG_ERROR_MEMORY;
    if (strcmp(path, "-") == 0) {
        job.descriptor = STDIN_FILENO;
        read_descriptor(&job, path);
    } else {
        walk(path, job.options, read_file, &job);
    }
    buffer_free(&job.error);
    free(job.block);
    return memory_failures() == failures ? job.first_error : TG_ERROR_MEMORY;
}
