#include "os/standard_streams.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

void streams_prepare(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        int ends[2];
        if (fcntl(descriptor, F_GETFD) >= 0 || pipe(ends) != 0)
            continue;
        /* The wrong end of a pipe, which fails as a closed descriptor does. It takes the lowest free number: this one.
         */
        if (descriptor == STDIN_FILENO)
            dup2(ends[1], descriptor);
        close(ends[1]);
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
}

bool stream_is_terminal(int descriptor)
{
    return isatty(descriptor);
}

unsigned stream_columns(int descriptor)
{
    struct winsize size = {0};
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
