#include "cli/copy.h"

#include "cli/console.h"
#include "cli/files.h"
#include "cli/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

static const char *name_of(const struct copy *copy)
{
    return copy->descriptor == STDOUT_FILENO ? "standard output" : "standard error";
}

size_t copy_some(struct copy *copy, const char *bytes, size_t size)
{
    /* O_NONBLOCK would be simpler, but it would hold for every process that shares the descriptor. */
    signals_set_ticking(true);
    const ssize_t written = write(copy->descriptor, bytes, size);
    const int cause = errno;
    signals_set_ticking(false);
    if (written > 0) {
        copy->is_within_line = bytes[written - 1] != '\n';
        return (size_t)written;
    }
    if (cause == EAGAIN) {
        poll(&(struct pollfd){copy->descriptor, POLLOUT, 0}, 1, TICK_MILLISECONDS);
    } else if (cause != EINTR) {
        copy->failed = true;
        if (!(cause == EPIPE && signals_note_closed_pipe()))
            console_error(name_of(copy), strerror(cause));
    }
    return 0;
}

void copy_give_up(struct copy *copy)
{
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        if (shares_standard_error(copy->descriptor))
            dup2(nowhere, STDERR_FILENO);
        dup2(nowhere, copy->descriptor);
        close(nowhere);
    }
    copy->failed = true;
    console_error(name_of(copy), "its reader has stalled, so the rest of the output is not shown");
}
