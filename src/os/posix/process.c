#include "os/process.h"

#include "os/posix/dumps.h"
#include "os/posix/handlers.h"
#include "os/posix/job_control.h"
#include "os/posix/keeper.h"
#include "os/signals.h"
#include "os/timer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

/* A terminal tells only of the part that is ready to be read. */
enum { MOST_IN_TERMINAL = 131072 };

/* A runner writes each dot by itself. Waking up for each would cost both processes more than a quick test does. */
enum { SHORT_READ = 512, GATHERING_MILLISECONDS = 5 };

extern char **environ; /* NOLINT(readability-redundant-declaration): not every system declares it */

const char path_list_separator = ':';

struct process {
    pid_t id;            /* also that of its process group */
    int output;          /* -1 after the end */
    int sized_like;      /* our terminal, if `output` is one; else -1 */
    struct winsize size; /* of both */
    struct keeper keeper;
    struct process_state state;
    bool is_ending; /* by our doing, so that a stop is no matter for job control */
    bool is_aborting;
    bool was_read_short;
    struct dumps dumps;
};

static const int forwarded[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static volatile sig_atomic_t group;
static volatile sig_atomic_t signal_count;
static volatile sig_atomic_t last_signal;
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

static bool close_on_exec(const int ends[2])
{
    return fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

static bool open_pipe(int ends[2])
{
    return pipe(ends) == 0 && close_on_exec(ends);
}

/* It is for output alone. The controlling terminal stays the real one, and with it the keys and job control. */
static bool open_terminal(struct process *process, int model, int ends[2])
{
    struct termios modes;
    if (model < 0 || tcgetattr(model, &modes) != 0)
        return false;
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY);
    const char *const name = ends[0] >= 0 && grantpt(ends[0]) == 0 && unlockpt(ends[0]) == 0 ? ptsname(ends[0]) : NULL;
    ends[1] = name ? open(name, O_RDWR | O_NOCTTY) : -1;
    modes.c_oflag &= ~(tcflag_t)OPOST;
    if (ends[1] < 0 || tcsetattr(ends[1], TCSANOW, &modes) != 0 || !close_on_exec(ends)) {
        close(ends[0]);
        close(ends[1]);
        ends[0] = ends[1] = -1;
        return false;
    }
    process->sized_like = model;
    if (ioctl(model, TIOCGWINSZ, &process->size) == 0)
        ioctl(ends[1], TIOCSWINSZ, &process->size);
    return true;
}

/* In the new process. If it fails, its errno goes to `errors`. */
static _Noreturn void become_command(const struct process_request *request, int output, int errors,
                                     const sigset_t *mask)
{
    signals_restore();
    bool is_ready = dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0;
    for (size_t i = 0; is_ready && i < request->variable_count; i++)
        is_ready = setenv(request->variables[i].name, request->variables[i].value, true) == 0;
    sigprocmask(SIG_SETMASK, mask, NULL);
    if (is_ready)
        execvp(request->command[0], request->command);
    const int cause = errno;
    const ssize_t written = write(errors, &cause, sizeof cause);
    (void)written;
    _exit(EXIT_FAILURE);
}

/* Returns 0 or an errno. */
static int spawn(struct process *process, const struct process_request *request, const sigset_t *mask)
{
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    const bool is_ready = keeper_start(&process->keeper, request->private_folder) &&
                          (open_terminal(process, request->shown_on, output) || open_pipe(output)) && open_pipe(errors);
    process->id = is_ready ? fork() : -1;
    if (process->id == 0) {
        if (setpgid(0, 0) == 0)
            keeper_watch_this_group(&process->keeper);
        become_command(request, output[1], errors[1], mask);
    }
    int cause = process->id < 0 ? errno : 0;
    process->output = output[0];
    close(output[1]);
    close(errors[1]);
    if (!cause && read(errors[0], &cause, sizeof cause) > 0)
        waitpid(process->id, NULL, 0);
    close(errors[0]);
    return cause;
}

struct process *process_start(const struct process_request *request)
{
    struct process *process = calloc(1, sizeof *process);
    if (!process)
        return NULL;
    process->sized_like = -1;
    /* Signals wait until there is a group to pass them to. */
    sigset_t all;
    sigset_t mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    /* If it were ignored, the status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    const int cause = spawn(process, request, &mask);
    group = cause ? 0 : process->id;
    catch_signals();
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (!cause)
        return process;
    process_free(process);
    errno = cause;
    return NULL;
}

static void close_output(struct process *process)
{
    if (process->output >= 0)
        close(process->output);
    process->output = -1;
}

ptrdiff_t process_read(struct process *process, void *bytes, size_t size, int milliseconds)
{
    const bool is_over = process->output < 0 && process->state.has_ended;
    if (process->was_read_short && milliseconds >= GATHERING_MILLISECONDS) {
        poll(NULL, 0, GATHERING_MILLISECONDS);
        milliseconds -= GATHERING_MILLISECONDS;
    }
    process->was_read_short = false;
    if (!is_over && poll(&(struct pollfd){process->output, POLLIN, 0}, 1, milliseconds) > 0) {
        const ssize_t length = read(process->output, bytes, size);
        process->was_read_short = length > 0 && length < SHORT_READ;
        if (length > 0)
            return length;
        if (length == 0 || errno != EINTR)
            close_output(process);
    }
    return process->output < 0 ? -1 : 0;
}

size_t process_unread(const struct process *process)
{
    int waiting = 0;
    if (process->sized_like >= 0)
        return MOST_IN_TERMINAL;
    return ioctl(process->output, FIONREAD, &waiting) == 0 ? (size_t)waiting : 0;
}

static void follow_size(struct process *process)
{
    struct winsize size;
    if (process->sized_like < 0 || ioctl(process->sized_like, TIOCGWINSZ, &size) != 0 ||
        (size.ws_col == process->size.ws_col && size.ws_row == process->size.ws_row))
        return;
    process->size = size;
    ioctl(process->output, TIOCSWINSZ, &size);
    kill(-process->id, SIGWINCH);
}

static void follow_state(struct process *process)
{
    int status = 0;
    if (waitpid(process->id, &status, WNOHANG | WUNTRACED) <= 0)
        return;
    if (!WIFSTOPPED(status)) {
        process->state.has_ended = true;
        process->state.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
        process->state.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        job_control_reclaim();
    } else if (!process->is_ending) {
        const bool was_ours = is_suspending;
        const double start = monotonic_time();
        is_suspending = false;
        job_control_follow(process->id, WSTOPSIG(status), was_ours);
        if (WSTOPSIG(status) == SIGTSTP)
            process->state.paused_seconds += monotonic_time() - start;
    }
}

struct process_state process_look(struct process *process)
{
    if (!process->state.has_ended) {
        follow_size(process);
        follow_state(process);
    }
    process->state.signal_count = signal_count;
    process->state.last_signal = last_signal;
    return process->state;
}

/* A process that has no handler for it ignores it. */
void process_ask_for_stacks(struct process *process)
{
    kill(-process->id, SIGURG);
    kill(-process->id, SIGCONT);
}

bool process_abort_pythons(struct process *process)
{
    process->is_ending = true;
    if (!process->is_aborting)
        dumps_start(&process->dumps, process->id);
    process->is_aborting = true;
    return dumps_continue(&process->dumps);
}

void process_interrupt(struct process *process)
{
    process->is_ending = true;
    kill(-process->id, SIGINT);
    kill(-process->id, SIGCONT);
}

void process_kill(struct process *process)
{
    kill(-process->id, SIGKILL);
}

void process_free(struct process *process)
{
    if (!process)
        return;
    group = 0;
    job_control_reclaim();
    keeper_dismiss(&process->keeper);
    close_output(process);
    dumps_free(&process->dumps);
    free(process);
}

bool process_exists(long id)
{
    return id > 0 && (kill((pid_t)id, 0) == 0 || errno == EPERM);
}

char *const *process_environment(void)
{
    return environ;
}
