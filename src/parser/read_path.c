/* From a path to reports: walks, opens and unpacks, and gives each source to a parser. */
#include "base/memory.h"
#include "input/job_archive.h"
#include "input/unpack.h"
#include "input/walk.h"
#include "model/reading.h"
#include "parser/parser.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_SIZE = 65536 };

struct job {
    const tg_options *options;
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

static void fail(struct job *job, const char *source, const char *problem)
{
    diagnose(job->options, TG_SEVERITY_ERROR, source, 0, "%s", problem);
    note(job, TG_ERROR_INPUT);
}

static enum tg_error deliver(void *user, tg_report *report)
{
    struct job *job = user;
    report_warn(report, job->options);
    const enum tg_error error = job->receiver(job->user, report);
    if (error != TG_OK) {
        job->first_error = error;
        job->stopped = job->refused = true;
    }
    return error;
}

static void read_plain(struct job *job, struct bytes *bytes, const struct place *place)
{
    tg_parser *parser = tg_parser_new(place->source, job->options);
    if (!parser) {
        note(job, TG_ERROR_MEMORY);
        return;
    }
    parser_attach(parser, &job->usage, deliver, job);
    struct span block = bytes_next(bytes);
    const bool unreadable = !block.length && bytes->problem;
    while (block.length && tg_parser_feed(parser, block.start, block.length) == TG_OK)
        block = bytes_next(bytes);
    tg_report *report = NULL;
    const enum tg_error error = tg_parser_finish(parser, &report);
    tg_parser_free(parser);
    note(job, error);
    if (bytes->problem)
        fail(job, place->source, bytes->problem);

    if (!report || unreadable || job->stopped || (error != TG_OK && !report->runs.count))
        tg_report_free(report);
    else if (!place->archive || !job_archive_keeps(place->archive, place->member, report, !bytes->problem))
        deliver(job, report);
}

static void read_bytes(struct job *job, struct bytes *bytes, const struct place *place);

static void read_compressed(struct job *job, struct unpacker *unpacker, struct place place)
{
    const char *name = NULL;
    struct bytes content = {0};
    place.decompressed = true;
    if (!unpacker_next(unpacker, &name, &content) && unpacker_problem(unpacker))
        return;
    content.ended = !content.produce;
    read_bytes(job, &content, &place);
    bytes_free(&content);
}

static void read_archive(struct job *job, struct unpacker *unpacker, const char *source)
{
    struct job_archive archive = {0};
    struct buffer path = {0};
    const char *name = NULL;
    struct bytes content;
    while (!job->refused && unpacker_next(unpacker, &name, &content)) {
        path.length = 0;
        buffer_format(&path, "%s/%s", source, name);
        const struct place place = {.source = buffer_text(&path), .member = name, .archive = &archive};
        /* A header counts as a tar block does, so that endless empty members meet the limit too. */
        note(job, input_usage_add(&job->usage, 512, source, job->options));
        if (job_archive_repeats(&archive, name)) {
            for (struct span block; !job->refused && (block = bytes_next(&content)).length;)
                note(job, input_usage_add(&job->usage, block.length, source, job->options));
            if (content.problem)
                fail(job, place.source, content.problem);
        } else if (!job->refused) {
            read_bytes(job, &content, &place);
        }
        bytes_free(&content);
    }
    for (tg_report *step; !job->stopped && (step = job_archive_release(&archive));)
        deliver(job, step);
    job_archive_free(&archive);
    buffer_free(&path);
}

static void read_bytes(struct job *job, struct bytes *bytes, const struct place *place)
{
    const enum packing packing = packing_of(bytes);
    if (packing == PACKING_NONE) {
        read_plain(job, bytes, place);
        return;
    }
    if (packing == PACKING_ARCHIVE ? place->archive != NULL : place->decompressed) {
        fail(job, place->source, NESTED_TOO_DEEPLY);
        return;
    }
    struct unpacker *unpacker = unpacker_new(bytes);
    if (!unpacker)
        return;
    if (packing == PACKING_ARCHIVE)
        read_archive(job, unpacker, place->source);
    else
        read_compressed(job, unpacker, *place);
    if (unpacker_problem(unpacker))
        fail(job, place->source, unpacker_problem(unpacker));
    unpacker_free(unpacker);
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
    /* A plain file that is too large can be refused unread. */
    struct stat status;
    if (fstat(job->descriptor, &status) == 0 && S_ISREG(status.st_mode) && packing_of(&bytes) == PACKING_NONE)
        note(job, input_usage_add(&(struct input_usage){0}, (uint64_t)status.st_size, source, job->options));
    if (!job->refused)
        read_bytes(job, &bytes, &(struct place){.source = source});
    bytes_free(&bytes);
}

static bool read_file(void *user, const char *path)
{
    struct job *job = user;
    job->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (job->descriptor < 0) {
        fail(job, path, strerror(errno));
        return true;
    }
    read_descriptor(job, path);
    close(job->descriptor);
    return !job->stopped;
}

enum tg_error tg_read_path(const char *path, const tg_options *options, tg_report_fn *receiver, tg_read_fn *reader,
                           void *user)
{
    const size_t failures = memory_failures();
    struct job job = {.options = options_or_defaults(options), .receiver = receiver, .reader = reader, .user = user};
    job.block = memory_resize(NULL, BLOCK_SIZE, 1);
    if (!job.block)
        return TG_ERROR_MEMORY;
    if (strcmp(path, "-") == 0) {
        job.descriptor = STDIN_FILENO;
        read_descriptor(&job, path);
    } else if (!walk(path, job.options, read_file, &job)) {
        note(&job, TG_ERROR_INPUT);
    }
    free(job.block);
    return memory_failures() == failures ? job.first_error : TG_ERROR_MEMORY;
}
