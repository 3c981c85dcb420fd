/* From a path to reports: walks, opens and unpacks, and gives each source to a parser. */
#include "base/memory.h"
#include "base/utf8.h"
#include "input/decompress.h"
#include "input/job_archive.h"
#include "input/unpack.h"
#include "input/walk.h"
#include "model/reading.h"
#include "os/files.h"
#include "os/threads.h"
#include "parser/queue.h"
#include "parser/read_ahead.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A larger member of an archive is read in its turn, as it is unpacked. */
enum { LARGEST_HELD_MEMBER = 16 << 20 };

struct job {
    const tg_options *callers_options;
    const tg_options *options; /* the same, but their diagnostics pass through remember_error */
    struct buffer error;       /* the first that no report holds yet */
    tg_report_fn *receiver;
    tg_read_fn *reader;
    void *user;
    enum tg_error first_error;
    atomic_bool stopped; /* by the receiver */
    struct queue *files;
    struct queue *members; /* of the present file */

    /* The present file. */
    int descriptor;
    char *block;
    const char *archive; /* its name, while its members are read */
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

/* A file, or a member of an archive, that waits for its turn. */
struct waiting_source {
    struct task task;
    struct job *job;
    struct read_ahead ahead;
    struct buffer name;
    int cause;            /* for a file, as walk_fn has it */
    struct place place;   /* for a member */
    struct bytes content; /* likewise */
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
    report->archive = arena_text_or_null(&report->arena, span_of(job->archive));
    const enum tg_error error = job->receiver(job->user, report);
    if (error != TG_OK) {
        job->first_error = error;
        job->stopped = true;
        job->refused = true;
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

    const bool is_whole = report && error == TG_OK && !bytes->problem;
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

/* False if the source has yet to be read. */
static bool deliver_read_ahead(struct job *job, struct read_ahead *ahead, const struct place *place)
{
    tg_report *report = read_ahead_take(ahead, &job->usage);
    if (report && !(place->archive && job_archive_keeps(place->archive, place->member, report, true)))
        deliver(job, report);
    return report != NULL;
}

static struct waiting_source *waiting_source_new(struct job *job, struct task task)
{
    struct waiting_source *source = memory_new(1, sizeof *source);
    if (source)
        *source = (struct waiting_source){
            .task = task, .job = job, .ahead = {.options = job->options, .is_unwanted = &job->stopped}};
    return source;
}

static void waiting_source_free(struct waiting_source *source)
{
    read_ahead_free(&source->ahead);
    buffer_free(&source->name);
    bytes_free(&source->content);
    free(source);
}

static void pass_over(struct job *job, struct bytes *content, const char *source)
{
    struct span block = bytes_next(content);
    while (block.length && count_bytes(job, &job->usage, block.length, source))
        block = bytes_next(content);
    if (content->problem)
        fail(job, source, content->problem);
}

static uint64_t prepare_member(struct task *task)
{
    struct waiting_source *member = (struct waiting_source *)task;
    read_ahead_bytes(&member->ahead, buffer_span(&member->content.head), member->place.source);
    return member->ahead.usage.bytes;
}

static void finish_member(struct task *task)
{
    struct waiting_source *member = (struct waiting_source *)task;
    struct job *job = member->job;
    const struct place *place = &member->place;
    /* A header counts as a tar block does, so that endless empty members meet the limit too. */
    if (!job->refused && count_bytes(job, &job->usage, 512, place->archive->source)) {
        if (job_archive_repeats(place->archive, place->member))
            pass_over(job, &member->content, place->source);
        else if (!deliver_read_ahead(job, &member->ahead, place))
            read_bytes(job, &member->content, place);
    }
    waiting_source_free(member);
}

/* Takes over `content`. */
static void add_member(struct job *job, struct job_archive *archive, const char *name, struct bytes content)
{
    struct waiting_source *member =
        waiting_source_new(job, (struct task){.prepare = prepare_member, .finish = finish_member});
    if (!member)
        return;
    buffer_format(&member->name, "%s/%s", archive->source, name);
    const struct span source = span_of(buffer_text(&member->name));
    member->place = (struct place){
        .source = source.start, .member = span_from(source, strlen(archive->source) + 1).start, .archive = archive};
    member->content = content;
    member->task.bytes = bytes_peek(&member->content, LARGEST_HELD_MEMBER).length;
    const bool can_wait =
        member->content.ended && !member->content.problem && !job_archive_repeats(archive, member->place.member);
    if (!can_wait)
        queue_finish_all(job->members);
    queue_add(can_wait ? job->members : NULL, &member->task);
}

static void read_archive(struct job *job, struct bytes *bytes, const char *source)
{
    struct unpacker *unpacker = unpacker_new(bytes);
    if (!unpacker)
        return;
    struct job_archive archive = {.source = source};
    const char *name = NULL;
    struct bytes content;
    job->archive = source;
    while (!job->refused && unpacker_next(unpacker, &name, &content))
        add_member(job, &archive, name, content);
    queue_finish_all(job->members);
    const char *const problem = job->refused ? NULL : unpacker_problem(unpacker);
    for (tg_report *step; !job->stopped && (step = job_archive_release(&archive));)
        deliver(job, step);
    job->archive = NULL;
    if (problem)
        fail(job, source, problem);
    job_archive_free(&archive);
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
        length = job->reader ? job->reader(job->user, job->descriptor, job->block, READING_BLOCK)
                             : read(job->descriptor, job->block, READING_BLOCK);
    while (length < 0 && errno == EINTR);
    if (length < 0)
        *problem = strerror(errno);
    return length > 0 ? (struct span){job->block, (size_t)length} : NO_SPAN;
}

static void read_descriptor(struct job *job, const char *source, struct read_ahead *ahead)
{
    job->usage = (struct input_usage){0};
    job->refused = false;
    struct bytes bytes = {.produce = read_block, .producer = job};
    const struct place place = {.source = source};
    struct file_status status;
    if (job->options->live) {
        /* Looking for a magic number would hold back the first lines, and spoil their times. */
        read_plain(job, &bytes, &place);
    } else if (!bytes_peek(&bytes, 1).length || !deliver_read_ahead(job, ahead, &place)) {
        /* The caller's reader was asked first, since it may pass the file over. A plain file that is too large can be
         * refused unread. */
        const bool has_size = descriptor_status(job->descriptor, &status) && status.kind == KIND_REGULAR &&
                              !is_compressed(&bytes) && !is_archive(&bytes);
        if (!has_size || count_bytes(job, &(struct input_usage){0}, status.size, source))
            read_bytes(job, &bytes, &place);
    }
    bytes_free(&bytes);
}

static uint64_t prepare_file(struct task *task)
{
    struct waiting_source *file = (struct waiting_source *)task;
    if (!file->cause && !span_is(buffer_span(&file->name), "-"))
        read_ahead_file(&file->ahead, buffer_text(&file->name));
    return file->ahead.usage.bytes;
}

static void read_file(struct job *job, const char *path, int cause, struct read_ahead *ahead)
{
    const bool is_standard_input = strcmp(path, "-") == 0;
    job->descriptor = is_standard_input ? STDIN_FILENO : cause ? -1 : open_to_read(path);
    if (job->descriptor < 0) {
        fail(job, path, strerror(cause ? cause : errno));
        return;
    }
    read_descriptor(job, path, ahead);
    if (!is_standard_input)
        close(job->descriptor);
}

static void finish_file(struct task *task)
{
    struct waiting_source *file = (struct waiting_source *)task;
    if (!file->job->stopped)
        read_file(file->job, buffer_text(&file->name), file->cause, &file->ahead);
    waiting_source_free(file);
}

static bool add_file(void *user, const char *path, int cause)
{
    struct job *job = user;
    struct waiting_source *file =
        waiting_source_new(job, (struct task){.prepare = prepare_file, .finish = finish_file});
    if (!file)
        return false;
    buffer_add_text(&file->name, path);
    file->cause = cause;
    queue_add(job->files, &file->task);
    return !job->stopped;
}

enum tg_error tg_read_paths(const char *const *paths, size_t count, const tg_options *options, tg_report_fn *receiver,
                            tg_read_fn *reader, void *user)
{
    const size_t failures = memory_failures();
    struct job job = {
        .callers_options = options_or_defaults(options), .receiver = receiver, .reader = reader, .user = user};
    tg_options own_options = *job.callers_options;
    tg_options_on_diagnostic(&own_options, remember_error, &job);
    job.options = &own_options;
    job.block = memory_resize(NULL, READING_BLOCK, 1);
    if (!job.block)
        return TG_ERROR_MEMORY;
    const size_t jobs = own_options.live ? 1 : own_options.jobs ? own_options.jobs : processor_count();
    job.files = queue_new(jobs);
    job.members = queue_new(jobs);
    if (job.files || job.members)
        read_ahead_start_up();
    for (size_t i = 0; i < count && !job.stopped; i++) {
        if (strcmp(paths[i], "-") == 0)
            add_file(&job, paths[i], 0);
        else
            walk(paths[i], job.options, add_file, &job);
    }
    queue_finish_all(job.files);
    queue_free(job.files);
    queue_free(job.members);
    buffer_free(&job.error);
    free(job.block);
    return memory_failures() == failures ? job.first_error : TG_ERROR_MEMORY;
}

enum tg_error tg_read_path(const char *path, const tg_options *options, tg_report_fn *receiver, tg_read_fn *reader,
                           void *user)
{
    return tg_read_paths(&path, 1, options, receiver, reader, user);
}
