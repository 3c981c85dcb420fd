#include "exec/recording.h"

#include "analysis/verdict.h"
#include "base/memory.h"
#include "exec/conclusion.h"
#include "exec/recorder.h"
#include "exec/rerun.h"
#include "os/files.h"
#include "os/process.h"
#include "os/timer.h"

#include <stdlib.h>

enum { BLOCK_SIZE = 65536 };

static const char *path_of(struct recording *recording, size_t number, const char *ending)
{
    recording->path.length = 0;
    buffer_format(&recording->path, "%s/run-%zu%s", recording->folder, number, ending);
    return buffer_text(&recording->path);
}

static size_t read_more(FILE *stream, struct buffer *buffer)
{
    /* Unlike clearerr, this makes wine's C library too forget that it has met the end of the file. */
    fseek(stream, 0, SEEK_CUR);
    const size_t length =
        buffer_reserve(buffer, BLOCK_SIZE) ? fread(buffer->bytes + buffer->length, 1, BLOCK_SIZE, stream) : 0;
    buffer->length += length;
    return length;
}

static void open_new_files(struct recording *recording)
{
    while (recording->folder) {
        const size_t number = recording->last_file ? recording->last_file->number + 1 : 1;
        FILE *stream = fopen(path_of(recording, number, ""), "rb");
        struct notes_file *file = stream ? memory_new(1, sizeof *file) : NULL;
        if (!file) {
            if (stream)
                fclose(stream);
            return;
        }
        *file = (struct notes_file){.recorded.attempt = recording->attempt, .number = number, .stream = stream};
        *(recording->files ? &recording->last_file->next : &recording->files) = file;
        recording->last_file = file;
        recording->first_open = recording->first_open ? recording->first_open : file;
    }
}

static void close_file(struct notes_file *file)
{
    if (file->stream)
        fclose(file->stream);
    file->stream = NULL;
    buffer_free(&file->unread);
}

static void abandon(const struct recording *recording, struct notes_file *file)
{
    diagnose(recording->assembly->options, TG_SEVERITY_WARNING, recording->assembly->source, 0,
             "the recorder could not write all its notes, so a run is read from its text");
    file->recorded.phase = RECORDED_ABANDONED;
    file->has_question = false;
    close_file(file);
}

static bool take_notes(const struct recording *recording, struct notes_file *file)
{
    struct span rest = buffer_span(&file->unread);
    struct note note;
    enum note_result result = NOTE_TAKEN;
    while ((result = note_take(&rest, &note)) == NOTE_TAKEN) {
        if (!recorded_run_add(&file->recorded, &note, recording->assembly))
            return false;
        file->has_question |= note.kind == NOTE_RUN || note.kind == NOTE_END;
    }
    if (rest.length)
        memmove(file->unread.bytes, rest.start, rest.length);
    file->unread.length = rest.length;
    return result == NOTE_UNFINISHED;
}

static bool was_emptied(const struct notes_file *file)
{
    struct file_status status;
    return descriptor_status(fileno(file->stream), &status) && status.size < file->size;
}

static void mark_end(const struct recording *recording, struct recorded_run *recorded)
{
    recorded->gone_time = monotonic_time();
    recorded->last_line = output_tail_line(recording->output);
    if (recorded_run_died(recorded) || recorded->failure)
        recorded->last_lines = output_tail_keep(recording->output, recorded->first_line, recording->assembly->arena);
}

static bool read_file(const struct recording *recording, struct notes_file *file)
{
    struct recorded_run *recorded = &file->recorded;
    const uint64_t earlier_size = file->size;
    bool makes_sense = true;
    for (size_t length; makes_sense && (length = read_more(file->stream, &file->unread));) {
        file->size += length;
        /* A note may be longer than many blocks, and is not searched again for each. */
        if (memchr(file->unread.bytes + file->unread.length - length, '\0', length))
            makes_sense = take_notes(recording, file);
    }
    if (!makes_sense || was_emptied(file)) {
        abandon(recording, file);
        return true;
    }
    /* A process that numbers its processes differently, in a sandbox, only seems to be gone. */
    if (file->size > earlier_size) {
        recorded->gone_time = 0;
        return true;
    }
    const bool has_gone =
        recorded->phase == RECORDED_OPEN && recorded->gone_time <= 0 && !process_exists(recorded->process);
    file->has_question |= has_gone;
    return has_gone;
}

bool recording_read(struct recording *recording)
{
    bool has_changed = false;
    open_new_files(recording);
    while (recording->first_open && !recording->first_open->stream)
        recording->first_open = recording->first_open->next;
    for (struct notes_file *file = recording->first_open; file; file = file->next)
        has_changed |= file->stream && read_file(recording, file);
    return has_changed;
}

bool recording_has_question(const struct recording *recording)
{
    for (const struct notes_file *file = recording->first_open; file; file = file->next)
        if (file->has_question)
            return true;
    return false;
}

static bool is_same_command(const struct recorded_run *a, const struct recorded_run *b)
{
    return a->run.runner == b->run.runner && strcmp(a->command, b->command) == 0 &&
           span_equal(span_of(a->run.env), span_of(b->run.env));
}

/* Where a command starts the same runner twice, the first repeats the first. */
static const struct recorded_run *find_repeated(const struct recording *recording, const struct recorded_run *recorded)
{
    struct notes_file *found = NULL;
    for (struct notes_file *file = recording->files; file->recorded.attempt < recorded->attempt; file = file->next) {
        const enum recorded_phase phase = file->recorded.phase;
        if ((phase == RECORDED_OPEN || phase == RECORDED_ENDED) && !file->is_repeated &&
            is_same_command(&file->recorded, recorded) && (!found || found->recorded.attempt < file->recorded.attempt))
            found = file;
    }
    if (!found)
        return NULL;
    found->is_repeated = true;
    return &found->recorded;
}

static void add_field(struct buffer *answer, bool flag)
{
    buffer_add(answer, (struct span){flag ? "1" : "0", 2});
}

static void answer_start(const struct recording *recording, struct recorded_run *recorded, double seconds_left,
                         struct buffer *answer)
{
    const tg_options *options = recording->assembly->options;
    recorded->first_line = recording->output->whole_lines + 1;
    recorded->repeats = find_repeated(recording, recorded);
    buffer_add_decimal(answer, seconds_left, 0, 3);
    buffer_add_byte(answer, '\0');
    add_field(answer, options->capture == CAPTURE_ALL);
    add_field(answer, recorded->repeats != NULL);
    add_field(answer, rerun_checks_coverage(recorded->repeats));
    rerun_add_ids(answer, recorded->repeats, options);
}

static bool is_excused(const struct recording *recording, const struct recorded_run *recorded)
{
    const tg_options *options = recording->assembly->options;
    if (!options->known || !recorded->run.declared_failure)
        return false;
    struct tg_run *run = conclude(recorded, NULL, &(struct command_end){0}, recording->assembly);
    if (run)
        known_note_starred_ids(&run, 1, recording->assembly->arena);
    return run && verdict_of_run(options, run).value == TG_VERDICT_PASSED;
}

static void send_answer(struct recording *recording, const struct notes_file *file, const char *ending,
                        struct buffer *answer)
{
    buffer_add_byte(answer, '\0');
    write_whole_file(path_of(recording, file->number, ending), buffer_span(answer));
    buffer_free(answer);
}

void recording_answer(struct recording *recording, double seconds_left)
{
    for (struct notes_file *file = recording->first_open; file; file = file->next) {
        struct recorded_run *recorded = &file->recorded;
        struct buffer answer = {0};
        if (!file->has_question)
            continue;
        file->has_question = false;
        if (!recorded->first_line) {
            answer_start(recording, recorded, seconds_left, &answer);
            send_answer(recording, file, ".start", &answer);
            if (recorded->phase == RECORDED_OPEN)
                continue;
        }
        mark_end(recording, recorded);
        if (recorded->phase == RECORDED_ENDED) {
            add_field(&answer, is_excused(recording, recorded));
            send_answer(recording, file, ".end", &answer);
            close_file(file);
        }
    }
}

bool recording_is_in_run(const struct recording *recording)
{
    for (const struct notes_file *file = recording->first_open; file; file = file->next)
        if (file->recorded.phase == RECORDED_OPEN && file->recorded.gone_time <= 0)
            return true;
    return false;
}

bool recording_read_stacks(struct recording *recording)
{
    bool are_all_there = true;
    for (struct notes_file *file = recording->first_open; file; file = file->next) {
        struct buffer stacks = {0};
        const bool is_alive = file->recorded.phase == RECORDED_OPEN && file->recorded.gone_time <= 0;
        for (size_t process = 1; is_alive; process++) {
            path_of(recording, file->number, ".stacks-");
            buffer_add_count(&recording->path, process);
            FILE *stream = fopen(buffer_text(&recording->path), "rb");
            if (!stream)
                break;
            const size_t length = read_more(stream, &stacks);
            fclose(stream);
            are_all_there &= length > 0;
            buffer_add_text(&stacks, length ? "\f" : "");
        }
        if (stacks.length > span_of(file->recorded.stacks).length)
            file->recorded.stacks = arena_text(recording->assembly->arena, buffer_span(&stacks));
        buffer_free(&stacks);
    }
    return are_all_there;
}

void recording_end_attempt(struct recording *recording)
{
    recording_read(recording);
    for (struct notes_file *file = recording->first_open; file; file = file->next) {
        struct recorded_run *recorded = &file->recorded;
        if (file->stream && recorded->phase == RECORDED_UNANNOUNCED)
            abandon(recording, file);
        /* Without an answer at its start, any line may be the run's. */
        if (file->stream && recorded->gone_time <= 0)
            mark_end(recording, recorded);
        file->has_question = false;
        close_file(file);
    }
    recording->first_open = NULL;
}

void recording_free(struct recording *recording)
{
    while (recording->files) {
        struct notes_file *file = recording->files;
        recording->files = file->next;
        close_file(file);
        recorded_run_free(&file->recorded);
        free(file);
    }
    buffer_free(&recording->path);
}
