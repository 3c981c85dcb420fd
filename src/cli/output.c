#include "cli/output.h"

#include "cli/console.h"
#include "cli/files.h"
#include "os/signals.h"
#include "os/standard_streams.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_stream(FILE *stream, const struct file_status *file)
{
    return stream && descriptor_is(fileno(stream), file);
}

void output_check(struct output *output)
{
    /* /dev/stdout may lead to a regular file, which the shell has open and which must not be replaced. */
    struct file_status status;
    const bool is_device_name = strncmp(output->path, "/dev/", 5) == 0 && path_status(output->path, &status);
    if (strcmp(output->path, "-") == 0 || (is_device_name && is_stream(stdout, &status)))
        output->stream = stdout;
    else if (is_device_name && is_stream(stderr, &status))
        output->stream = stderr;
    if (!output->stream && !replacement_is_possible(output->path))
        output_note(output, TG_ERROR_OUTPUT);
    old_parts_free(&output->old_parts);
    if (output->is_split && !old_parts_find(&output->old_parts, output->path))
        output_note(output, TG_ERROR_MEMORY);
}

bool output_is_regular_or_new(const char *path)
{
    struct file_status status;
    return strcmp(path, "-") != 0 && strncmp(path, "/dev/std", 8) != 0 &&
           (!path_status(path, &status) || status.kind == KIND_REGULAR);
}

bool output_meets_input(struct output *output, const struct file_status *file)
{
    if (old_parts_note_input(&output->old_parts, file))
        return true;
    struct file_status status;
    const bool has_path = output->stream != stdout && output->stream != stderr;
    return file->kind == KIND_REGULAR && output->stream != stderr &&
           (is_stream(output->stream, file) ||
            (has_path && path_status(output->path, &status) && is_same_file(&status, file)));
}

static bool is_set(const char *variable)
{
    const char *const value = getenv(variable);
    return value && *value;
}

static enum tg_error suit_terminal(FILE *stream, tg_options *options, enum color_choice color)
{
    const bool is_terminal = stream_is_terminal(fileno(stream));
    const char *const kind = getenv("TERM");
    const bool has_color = color == COLOR_ALWAYS || (color == COLOR_AUTO && is_terminal && !is_set("NO_COLOR") &&
                                                     !(kind && strcmp(kind, "dumb") == 0));
    char width[16];
    snprintf(width, sizeof width, "%u", stream_columns(fileno(stream)));
    const bool is_console = is_terminal || stream == stdout || stream == stderr;
    const bool took_columns = is_console && tg_options_set(options, TG_OPTION_WIDTH, getenv("COLUMNS")) == TG_OK;
    const enum tg_error error = took_columns ? TG_OK : tg_options_set(options, TG_OPTION_WIDTH, width);
    return error == TG_OK ? tg_options_set(options, TG_OPTION_COLOR, has_color ? "yes" : "no") : error;
}

FILE *output_begin(struct output *output, tg_options *options, enum color_choice color)
{
    if (!output->failed && !output->stream)
        output->stream = replacement_open(output->path, &output->pending);
    if (!output->stream)
        output_note(output, TG_ERROR_OUTPUT);
    else if (output->format == TG_FORMAT_SUMMARY)
        output_note(output, suit_terminal(output->stream, options, color));
    console_clear_progress();
    output->is_begun = true;
    return output->failed ? NULL : output->stream;
}

static bool close_stream(struct output *output)
{
    FILE *stream = output->stream;
    output->stream = NULL;
    if (stream && output->parts)
        part_write_comment(stream, output->parts);
    return !stream || stream == stdout || stream == stderr || fclose(stream) == 0;
}

FILE *output_next_part(void *user)
{
    struct output *output = user;
    char *path = close_stream(output) ? part_path(output->path, ++output->parts) : NULL;
    if (!path)
        return NULL;
    if (old_parts_have_input(&output->old_parts, output->parts)) {
        console_error(path, INPUT_IS_OUTPUT);
        output->failed = true;
    } else {
        output->stream = replacement_open(path, &output->pending);
    }
    const int cause = errno;
    free(path);
    errno = cause;
    return output->stream;
}

void output_note(struct output *output, enum tg_error error)
{
    if (error == TG_OK || output->failed)
        return;
    output->failed = true;
    const char *const name = strcmp(output->path, "-") == 0 ? "standard output" : output->path;
    if (error == TG_ERROR_MEMORY)
        console_error(name, "out of memory");
    else if (error == TG_ERROR_OUTPUT && !(errno == EPIPE && signals_note_closed_pipe()))
        console_error(name, strerror(errno));
}

void output_finish(struct output *output, bool keep)
{
    if (!close_stream(output) && keep)
        output_note(output, TG_ERROR_OUTPUT);
    if (!replacement_finish(&output->pending, keep && !output->failed))
        output_note(output, TG_ERROR_OUTPUT);
    if (keep && !output->failed && !old_parts_remove(&output->old_parts, output->path, output->parts))
        output_note(output, TG_ERROR_OUTPUT);
}
