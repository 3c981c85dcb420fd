#include "os/streams.h"

#include "os/posix/handlers.h"
#include "os/timer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum stream_state stream_await_input(int descriptor, int milliseconds)
{
    const int ready = poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, milliseconds);
    if (ready < 0 && errno == EINTR)
        return STREAM_INTERRUPTED;
    return ready ? STREAM_READY : STREAM_QUIET;
}

static void do_nothing(int number)
{
    (void)number;
}

/* While this is on, a blocked call returns at each tick. */
static void set_ticking(bool is_on)
{
    const struct timeval tick = {0, is_on ? TICK_MILLISECONDS * 1000 : 0};
    if (is_on)
        signals_set_handler(SIGALRM, do_nothing, 0);
    setitimer(ITIMER_REAL, &(struct itimerval){tick, tick}, NULL);
}

ptrdiff_t stream_write_some(int descriptor, const void *bytes, size_t size)
{
    /* O_NONBLOCK would be simpler, but it would hold for every process that shares the descriptor. */
    set_ticking(true);
    const ssize_t written = write(descriptor, bytes, size);
    const int cause = errno;
    set_ticking(false);
    if (written >= 0)
        return written;
    if (cause == EAGAIN)
        poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, TICK_MILLISECONDS);
    errno = cause;
    return cause == EAGAIN || cause == EINTR ? 0 : -1;
}

void stream_discard(int descriptor)
{
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0)
        return;
    dup2(nowhere, descriptor);
    close(nowhere);
}
