#include "cli/intake.h"

#include "cli/console.h"
#include "cli/signals.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

/* The producer usually gets the same signal, and has last words to print: pytest's whole report, for one. */
enum { QUIET_MILLISECONDS = 500, GRACE_SECONDS = 3 };

/* False once a signal has come and the producer has fallen silent or had its time. */
static bool await_input(struct intake *intake, int descriptor)
{
    for (;;) {
        const bool was_interrupted = signals_interrupted();
        if (was_interrupted && intake->deadline <= 0)
            intake->deadline = monotonic_time() + GRACE_SECONDS;
        if (was_interrupted && monotonic_time() > intake->deadline)
            return false;
        const int ready = poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, QUIET_MILLISECONDS);
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return true;
        if (ready == 0 && was_interrupted)
            return false;
    }
}

static void copy_to_stdout(struct intake *intake, const char *bytes, size_t size)
{
    while (size && !intake->tee_failed) {
        const ssize_t written = write(STDOUT_FILENO, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN && !signals_interrupted()) {
            poll(&(struct pollfd){STDOUT_FILENO, POLLOUT, 0}, 1, QUIET_MILLISECONDS);
        } else {
            intake->tee_failed = intake->has_error = true;
            if (errno != EINTR && !(errno == EPIPE && signals_note_closed_pipe()))
                console_error("standard output", strerror(errno));
        }
    }
}

static bool is_an_output(const struct arguments *arguments, const struct stat *file)
{
    for (size_t i = 0; i < arguments->output_count; i++)
        if (output_is(&arguments->outputs[i], file))
            return true;
    return false;
}

static void abandon(struct intake *intake)
{
    intake->is_abandoned = intake->has_error = true;
    console_silence();
}

static ptrdiff_t read_input(void *user, int descriptor, void *bytes, size_t size)
{
    struct intake *intake = user;
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return -1;
    /* The folder being read may hold the report being written. */
    if (is_an_output(intake->arguments, &status))
        return 0;
    intake->is_live = !S_ISREG(status.st_mode);
    if (intake->is_live)
        signals_defer();
    else if (signals_interrupted())
        abandon(intake);
    if (intake->is_abandoned || (intake->is_live && !await_input(intake, descriptor)))
        return 0;

    const ssize_t length = read(descriptor, bytes, size);
    if (length < 0 && errno == EAGAIN)
        errno = EINTR;
    if (length > 0 && intake->arguments->tee)
        copy_to_stdout(intake, bytes, (size_t)length);
    if (length > 0)
        console_progress(0, (uint64_t)length);
    return length;
}

static enum tg_error receive(void *user, tg_report *report)
{
    struct intake *intake = user;
    if (intake->is_abandoned) {
        tg_report_free(report);
        return TG_ERROR_INPUT;
    }
    intake->sources++;
    check_report(&intake->check, report);
    console_progress(1, 0);
    const enum tg_error error = intake->receiver(intake->user, report);
    intake->is_abandoned = error != TG_OK;
    return error;
}

void intake_read(struct intake *intake, const char *path)
{
    if (intake->is_abandoned)
        return;
    const enum tg_error error = tg_read_path(path, intake->arguments->options, receive, read_input, intake);
    intake->has_error |= error != TG_OK;
    if (error == TG_ERROR_MEMORY)
        console_error(path, "out of memory");
}

bool intake_is_usable(const struct intake *intake)
{
    return !intake->is_abandoned && (intake->sources || !intake->has_error);
}
