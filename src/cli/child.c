#include "cli/child.h"

#include "cli/console.h"
#include "cli/job_control.h"
#include "cli/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { STATUS_TIMED_OUT = 124, STATUS_NOT_STARTED = 127, STATUS_SIGNALLED = 128 };

enum { DUMP_TICK_MILLISECONDS = 5 };

/* For the command's last words, after a signal that tells it to end. */
static const double grace_seconds = 5;
/* The same after a second signal: GitHub sends SIGINT, later SIGTERM, and SIGKILL 2.5 seconds after that. */
static const double short_grace_seconds = 1;
/* For a dump to pass through tox or tee. */
static const double relay_seconds = 0.3;
/* For the output of processes that the command left behind. */
static const double linger_seconds = 1;

static const int forwarded[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static volatile sig_atomic_t group;
static volatile sig_atomic_t signal_count;
static volatile sig_atomic_t last_signal; /* but SIGINT replaces no other */
static volatile sig_atomic_t is_suspending;

static void forward(int number)
{
    const int cause = errno;
    if (group)
        kill(-group, number);
    if (number == SIGTSTP) {
        is_suspending = true;
    } else {
        if (group)
            kill(-group, SIGCONT);
        last_signal = last_signal && number == SIGINT ? last_signal : number;
        signal_count = signal_count + 1;
    }
    errno = cause;
}

/* After SIGINT the command need not end: a debugger goes on. */
static bool must_end(void)
{
    return last_signal && last_signal != SIGINT;
}

static void wake(int number)
{
    (void)number;
}

static void catch_signals(void)
{
    /* First, so that opening an output does not replace these handlers. */
    signals_defer();
    for (size_t i = 0; i < sizeof forwarded / sizeof *forwarded; i++)
        signals_catch(forwarded[i], forward, 0);
    signals_catch(SIGTSTP, forward, SA_RESTART);
    signals_catch(SIGCHLD, wake, SA_RESTART);
}

static bool open_pipe(int ends[2])
{
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

/* In the new process. If it fails, its errno goes to `errors`. */
static _Noreturn void become_command(char *const *command, int output, int errors, const sigset_t *mask)
{
    setpgid(0, 0);
#ifdef __linux__
    /* A SIGKILL for our group would miss the command. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    signals_restore();
    sigprocmask(SIG_SETMASK, mask, NULL);
    if (dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0 &&
        setenv("PYTHONUNBUFFERED", "1", false) == 0 && setenv("PYTHONFAULTHANDLER", "1", false) == 0)
        execvp(command[0], command);
    const int cause = errno;
    const ssize_t written = write(errors, &cause, sizeof cause);
    (void)written;
    _exit(STATUS_NOT_STARTED);
}

/* Returns 0 or an errno. Signals wait until there is a group to pass them to. */
static int spawn(struct child *child)
{
    sigset_t all;
    sigset_t mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    /* If it were ignored, the status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    child->id = open_pipe(output) && open_pipe(errors) ? fork() : -1;
    if (child->id == 0)
        become_command(child->arguments->exec, output[1], errors[1], &mask);
    int cause = child->id < 0 ? errno : 0;
    child->output = output[0];
    close(output[1]);
    close(errors[1]);
    if (!cause && read(errors[0], &cause, sizeof cause) > 0)
        waitpid(child->id, NULL, 0);
    close(errors[0]);
    group = cause ? 0 : child->id;
    catch_signals();
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return cause;
}

void child_start(struct child *child, const struct arguments *arguments)
{
    *child = (struct child){.arguments = arguments};
    child->start_error = spawn(child);
    if (arguments->timeout > 0)
        child->deadline = monotonic_time() + arguments->timeout;
    if (!child->start_error)
        return;
    child->has_ended = true;
    snprintf(child->reason, sizeof child->reason, "cannot run %.80s: %s", arguments->exec[0],
             strerror(child->start_error));
    console_error(NULL, child->reason);
}

static void send_to_group(int number)
{
    if (group)
        kill(-group, number);
}

static void kill_within(struct child *child, double seconds)
{
    const double time = monotonic_time() + seconds;
    if (child->kill_time <= 0 || time < child->kill_time)
        child->kill_time = time;
}

static void follow_state(struct child *child)
{
    int status = 0;
    if (child->has_ended || waitpid(child->id, &status, WNOHANG | WUNTRACED) <= 0)
        return;
    if (WIFSTOPPED(status) && child->timed_out)
        return;
    if (WIFSTOPPED(status)) {
        const bool was_ours = is_suspending;
        const double start = monotonic_time();
        is_suspending = false;
        job_control_follow(child->id, WSTOPSIG(status), was_ours);
        if (child->deadline > 0 && WSTOPSIG(status) == SIGTSTP)
            child->deadline += monotonic_time() - start;
        return;
    }
    child->has_ended = true;
    child->wait_status = status;
    job_control_reclaim();
}

static void time_out(struct child *child)
{
    child->timed_out = true;
    child->is_dumping = dumps_start(&child->dumps, child->id);
    if (child->is_dumping)
        return;
    /* A Python without faulthandler shows its stack for KeyboardInterrupt. */
    send_to_group(SIGINT);
    send_to_group(SIGCONT);
    kill_within(child, grace_seconds);
}

/* A process of another user, under sudo for instance, takes no signal of ours. The report must not wait for it. */
static void kill_group(struct child *child)
{
    send_to_group(SIGKILL);
    if (child->has_ended || monotonic_time() < child->kill_time + grace_seconds)
        return;
    console_error(child->arguments->exec[0], "the command could not be killed, and may still be running");
    child->has_ended = child->has_survived = true;
    job_control_reclaim();
}

bool child_watch(struct child *child)
{
    follow_state(child);
    const bool is_late = child->deadline > 0 && monotonic_time() >= child->deadline;
    if (is_late && !child->timed_out && !child->has_ended)
        time_out(child);
    if (child->is_dumping && !dumps_continue(&child->dumps)) {
        child->is_dumping = false;
        kill_within(child, relay_seconds);
    }
    if (must_end())
        kill_within(child, signal_count > 1 ? short_grace_seconds : grace_seconds);
    if (child->kill_time > 0 && monotonic_time() >= child->kill_time)
        kill_group(child);
    return is_late || last_signal;
}

static bool was_stopped(const struct child *child)
{
    return child->timed_out || last_signal;
}

static bool is_over(struct child *child)
{
    if (!child->has_ended || child->is_dumping)
        return false;
    if (child->output < 0)
        return true;
    if (child->last_read_time <= 0) {
        int waiting = 0;
        child->unread = ioctl(child->output, FIONREAD, &waiting) == 0 ? (size_t)waiting : 0;
        /* A shell dies of a signal at once, while the runner under it still has its report to print. */
        child->last_read_time = monotonic_time() + (was_stopped(child) ? grace_seconds : linger_seconds);
    }
    return !child->unread && monotonic_time() >= child->last_read_time;
}

static void close_output(struct child *child)
{
    if (child->output >= 0)
        close(child->output);
    child->output = -1;
}

size_t child_read(struct child *child, void *bytes, size_t size)
{
    for (child_watch(child); !is_over(child); child_watch(child)) {
        const int tick = child->is_dumping ? DUMP_TICK_MILLISECONDS : TICK_MILLISECONDS;
        if (poll(&(struct pollfd){child->output, POLLIN, 0}, 1, tick) <= 0)
            continue;
        const ssize_t length = read(child->output, bytes, size);
        if (length > 0) {
            child->unread -= (size_t)length < child->unread ? (size_t)length : child->unread;
            return (size_t)length;
        }
        if (length == 0 || errno != EINTR)
            close_output(child);
    }
    close_output(child);
    return 0;
}

static int status_of(const struct child *child)
{
    if (child->start_error)
        return STATUS_NOT_STARTED;
    if (child->has_survived && last_signal)
        return STATUS_SIGNALLED + last_signal;
    if (WIFSIGNALED(child->wait_status))
        return STATUS_SIGNALLED + WTERMSIG(child->wait_status);
    return child->timed_out && !WEXITSTATUS(child->wait_status) ? STATUS_TIMED_OUT : WEXITSTATUS(child->wait_status);
}

static void describe_ending(struct child *child)
{
    char *const text = child->reason;
    const size_t size = sizeof child->reason;
    const char *const timeout = child->arguments->timeout_text;
    if (child->timed_out)
        snprintf(text, size, "timed out after %s%s", timeout, strpbrk(timeout, "smhd") ? "" : "s");
    else if (WIFSIGNALED(child->wait_status) && !must_end())
        signals_describe(text, size, "killed", WTERMSIG(child->wait_status));
    else if (last_signal)
        signals_describe(text, size, must_end() ? "killed" : "interrupted", last_signal);
    else if (!child->start_error)
        snprintf(text, size, "the command exited with status %d", status_of(child));
}

enum tg_ending child_ending(struct child *child, const char **reason)
{
    if (!child->has_ended || (!status_of(child) && !last_signal))
        return TG_ENDING_UNKNOWN;
    describe_ending(child);
    *reason = child->reason;
    return status_of(child) ? TG_ENDING_FAILED : TG_ENDING_INTERRUPTED;
}

int child_finish(struct child *child)
{
    /* What a command leaves running of its own accord, a build server for instance, is its business. */
    if (was_stopped(child))
        send_to_group(SIGKILL);
    /* The console would otherwise show only the dump, which looks like a crash. */
    if (child->timed_out) {
        describe_ending(child);
        console_error(child->arguments->exec[0], child->reason);
    }
    group = 0;
    dumps_free(&child->dumps);
    return status_of(child);
}
