/* One destination of -o or -s. It is opened when there is first something to write. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/parts.h"
#include "cli/replacement.h"
#include "testglean.h"

#define INPUT_IS_OUTPUT "this input is also an output; write to another file"

enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

struct output {
    const char *path;
    enum tg_format format;
    FILE *stream; /* NULL until it is opened */
    struct replacement *pending;
    bool is_split;
    size_t parts; /* numbered files so far */
    struct old_parts old_parts;
    bool is_begun;
    bool failed;
};

/* Finds out before the input is read, since a pipe cannot be read again, whether the output could be written. */
void output_check(struct output *output);

bool output_is_regular_or_new(const char *path);

/* Notes that `file` is to be read. Returns whether it is this output, old or new, and so must not be. */
bool output_meets_input(struct output *output, const struct file_status *file);

/* The stream, with the colour and width that suit it set in `options`; NULL if the output has failed. */
FILE *output_begin(struct output *output, tg_options *options, enum color_choice color);

/* For tg_report_write_split. */
tg_stream_fn output_next_part;

/* Takes the result of a write, and says what went wrong. */
void output_note(struct output *output, enum tg_error error);

/* Closes it. A file takes its place, and old parts go, only if `keep` is true and nothing failed. */
void output_finish(struct output *output, bool keep);

#endif
