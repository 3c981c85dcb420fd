#include "cli/copy.h"

#include "cli/console.h"
#include "cli/files.h"
#include "os/signals.h"
#include "os/streams.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char *name_of(const struct copy *copy)
{
    return copy->descriptor == STDOUT_FILENO ? "standard output" : "standard error";
}

size_t copy_some(struct copy *copy, const char *bytes, size_t size)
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

void copy_give_up(struct copy *copy)
{
    if (shares_standard_error(copy->descriptor))
        stream_discard(STDERR_FILENO);
    stream_discard(copy->descriptor);
    copy->failed = true;
    console_error(name_of(copy), "its reader has stalled, so the rest of the output is not shown");
}
