#include "cli/intake.h"

#include "cli/console.h"
#include "cli/files.h"
#include "exec/secrets.h"
#include "os/signals.h"
#include "os/streams.h"
#include "os/timer.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* The producer usually gets the same signal, and has last words to print: pytest's whole report, for one. */
enum { QUIET_MILLISECONDS = 500, GRACE_SECONDS = 3 };

enum { BLOCK_SIZE = 65536 };

struct intake intake_new(const struct arguments *arguments)
{
    return (struct intake){
        .arguments = arguments, .check = {.arguments = arguments}, .copy = copy_new(arguments), .uncopied = -1};
}

/* False once a signal has come and the producer has fallen silent or had its time. */
static bool await_input(struct intake *intake, int descriptor)
{
    for (;;) {
        const bool was_interrupted = signals_noted();
        if (was_interrupted && intake->deadline <= 0)
            intake->deadline = monotonic_time() + GRACE_SECONDS;
        if (was_interrupted && monotonic_time() > intake->deadline)
            return false;
        const enum stream_state state = stream_await_input(descriptor, QUIET_MILLISECONDS);
        if (state == STREAM_READY)
            return true;
        if (state == STREAM_QUIET && was_interrupted)
            return false;
    }
}

static bool has_signal(void *user)
{
    (void)user;
    return signals_noted();
}

static void abandon(struct intake *intake)
{
    intake->is_abandoned = intake->has_error = true;
    console_silence();
}

static ptrdiff_t read_descriptor(struct intake *intake, int descriptor, void *bytes, size_t size)
{
    if (!intake->is_live && signals_noted()) {
        abandon(intake);
        return 0;
    }
    while (!intake->is_live || await_input(intake, descriptor)) {
        const ssize_t length = read(descriptor, bytes, size < INT_MAX ? (unsigned)size : INT_MAX);
        if (length >= 0 || (errno != EAGAIN && errno != EINTR))
            return length;
    }
    return 0;
}

static ptrdiff_t read_and_show(struct intake *intake, int descriptor, void *bytes, size_t size)
{
    const ptrdiff_t length = read_descriptor(intake, descriptor, bytes, size);
    const int cause = errno;
    if (length > 0 && intake->arguments->tee)
        copy_all(&intake->copy, bytes, (size_t)length, has_signal, NULL);
    if (length <= 0 && intake->arguments->tee)
        copy_end_line(&intake->copy, intake->arguments, has_signal, NULL);
    intake->has_error |= intake->copy.failed;
    if (length <= 0 && intake->uncopied >= 0) {
        close(intake->uncopied);
        intake->uncopied = -1;
    }
    errno = cause;
    return length;
}

/* The library stops reading an input that it refuses. The copy goes on, or the producer would die of a closed pipe. */
static void finish_copy(struct intake *intake)
{
    char bytes[BLOCK_SIZE];
    for (bool has_more = intake->uncopied >= 0; has_more;)
        has_more = read_and_show(intake, intake->uncopied, bytes, sizeof bytes) > 0;
}

static bool is_an_output(const struct arguments *arguments, const struct file_status *file)
{
    bool is_one = false;
    for (size_t i = 0; i < arguments->output_count; i++)
        is_one |= output_meets_input(&arguments->outputs[i], file);
    return is_one;
}

/* Of a file that another thread has read, only the start comes this way. The rest counts when the next file begins. */
static void count_bytes(struct intake *intake, const struct file_status *file, uint64_t length)
{
    struct file_status *uncounted = &intake->uncounted;
    if (!is_same_file(file, uncounted)) {
        console_progress(0, uncounted->size);
        *uncounted = *file;
    }
    uncounted->size -= length < uncounted->size ? length : uncounted->size;
    console_progress(0, length);
}

static ptrdiff_t read_input(void *user, int descriptor, void *bytes, size_t size)
{
    struct intake *intake = user;
    struct file_status status;
    if (!descriptor_status(descriptor, &status))
        return -1;
    if (intake->uncopied >= 0 && !descriptor_is(intake->uncopied, &status))
        finish_copy(intake);
    /* The folder being read may hold the report being written. */
    intake->passes_over = is_an_output(intake->arguments, &status);
    if (intake->passes_over || intake->is_abandoned)
        return 0;
    intake->is_live = status.kind != KIND_REGULAR;
    if (intake->is_live)
        signals_defer();
    if (intake->arguments->tee && intake->uncopied < 0)
        intake->uncopied = descriptor_duplicate(descriptor);

    const ptrdiff_t length = read_and_show(intake, descriptor, bytes, size);
    if (length > 0)
        count_bytes(intake, &status, (uint64_t)length);
    return length;
}

static enum tg_ending tell_ending(void *user, const char **reason)
{
    struct intake *intake = user;
    if (!intake->is_live || !signals_noted())
        return TG_ENDING_UNKNOWN;
    signals_describe(intake->reason, sizeof intake->reason, "killed", signals_noted());
    *reason = intake->reason;
    return TG_ENDING_INTERRUPTED;
}

static enum tg_error pass_on(struct intake *intake, tg_report *report)
{
    if (!intake->is_abandoned && (intake->arguments->tee || intake->arguments->exec) && !secrets_mask(report)) {
        console_error(NULL, "out of memory");
        intake->is_abandoned = true;
    }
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

static enum tg_error pass_on_unread(struct intake *intake)
{
    tg_report *unread = intake->unread;
    intake->unread = NULL;
    return unread ? pass_on(intake, unread) : TG_OK;
}

static bool has_to_wait(const struct intake *intake, const tg_report *report)
{
    const struct arguments *arguments = intake->arguments;
    if (intake->sources || intake->is_abandoned || arguments->tee || arguments->by ||
        arguments_has(arguments, TG_OPTION_EXPECT) || tg_report_run_count(report) != 1)
        return false;
    const tg_run *run = tg_report_run(report, 0);
    return tg_run_failure(run) && tg_run_state(run) == TG_UNVERIFIED &&
           strcmp(tg_test_text(tg_run_failure(run), TG_TEXT_NAME), "unreadable input") == 0;
}

static enum tg_error receive(void *user, tg_report *report)
{
    struct intake *intake = user;
    if (intake->passes_over) {
        intake->passes_over = false;
        tg_report_free(report);
        return TG_OK;
    }
    if (has_to_wait(intake, report)) {
        if (intake->unread)
            return tg_report_merge(intake->unread, report);
        intake->unread = report;
        return TG_OK;
    }
    const enum tg_error error = pass_on_unread(intake);
    if (error == TG_OK)
        return pass_on(intake, report);
    tg_report_free(report);
    return error;
}

void intake_read(struct intake *intake, const char *const *paths, size_t count)
{
    const struct arguments *arguments = intake->arguments;
    enum tg_error error = TG_OK;
    /* The copy needs every byte to pass through read_input. */
    if (arguments->tee || !arguments_has(arguments, TG_OPTION_JOBS))
        tg_options_set(arguments->options, TG_OPTION_JOBS, arguments->tee ? "1" : "0");
    tg_options_on_ending(arguments->options, tell_ending, intake);
    if (intake->given)
        error = pass_on(intake, intake->given);
    else if (!intake->is_abandoned)
        error = tg_read_paths(paths, count, arguments->options, receive, read_input, intake);
    /* A stored report may hold nothing but an input that could not be read then. */
    if (error == TG_OK)
        error = pass_on_unread(intake);
    intake->has_error |= error != TG_OK;
    if (error == TG_ERROR_MEMORY)
        console_error(count == 1 ? paths[0] : NULL, "out of memory");
    finish_copy(intake);
}

bool intake_is_usable(const struct intake *intake)
{
    return !intake->is_abandoned && (intake->sources || !intake->has_error);
}

void intake_free(struct intake *intake)
{
    tg_report_free(intake->unread);
    intake->unread = NULL;
}
