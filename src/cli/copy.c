#include "cli/copy.h"

#include "cli/console.h"
#include "cli/files.h"
#include "os/signals.h"
#include "os/streams.h"
#include "os/timer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* How long the copy of one block may take, once it is urgent. */
enum { STALL_SECONDS = 1 };

struct copy copy_new(const struct arguments *arguments)
{
    return (struct copy){.descriptor = arguments->copies_to_stderr ? STDERR_FILENO : STDOUT_FILENO};
}

static const char *name_of(const struct copy *copy)
{
    return copy->descriptor == STDOUT_FILENO ? "standard output" : "standard error";
}

static size_t copy_some(struct copy *copy, const char *bytes, size_t size)
{
    const ptrdiff_t written = stream_write_some(copy->descriptor, bytes, size);
    const int cause = errno;
    if (written > 0) {
        copy->is_within_line = bytes[written - 1] != '\n';
        return (size_t)written;
    }
    if (written < 0) {
        copy->failed = true;
        if (!(cause == EPIPE && signals_note_closed_pipe()))
            console_error(name_of(copy), strerror(cause));
    }
    return 0;
}

/* Whatever else is written to that reader, a warning or a report, is dropped too. */
static void give_up(struct copy *copy)
{
    if (shares_standard_error(copy->descriptor))
        stream_discard(STDERR_FILENO);
    stream_discard(copy->descriptor);
    copy->failed = true;
    console_error(name_of(copy), "its reader has stalled, so the rest of the output is not shown");
}

void copy_all(struct copy *copy, const char *bytes, size_t size, urgency_fn *is_urgent, void *user)
{
    const double start = monotonic_time();
    size_t done = 0;
    while (!copy->failed && (done += copy_some(copy, bytes + done, size - done)) < size)
        if (is_urgent(user) && !copy->failed && monotonic_time() > start + STALL_SECONDS)
            give_up(copy);
}

void copy_end_line(struct copy *copy, const struct arguments *arguments, urgency_fn *is_urgent, void *user)
{
    bool is_followed = arguments->exec && shares_standard_error(copy->descriptor);
    for (size_t i = 0; i < arguments->output_count; i++)
        is_followed |= arguments->outputs[i].stream == stdout && !arguments->copies_to_stderr;
    if (is_followed && copy->is_within_line)
        copy_all(copy, "\n", 1, is_urgent, user);
}
