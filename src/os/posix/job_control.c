#include "os/posix/job_control.h"

#include "os/timer.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

static int lent_terminal = -1;

/* While it is blocked, a background process may write to the terminal and take it. */
static void block_sigttou(bool is_blocked)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTTOU);
    sigprocmask(is_blocked ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);
}

bool job_control_reclaim(void)
{
    if (lent_terminal < 0)
        return false;
    tcsetpgrp(lent_terminal, getpgrp());
    close(lent_terminal);
    lent_terminal = -1;
    block_sigttou(false);
    return true;
}

/* `target` is as for kill(2). Returns when we are continued, or at once if no shell is there to do that. */
static void stop(pid_t target, int number)
{
    struct sigaction before;
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &before);
    kill(target, number);
    sigaction(number, &before, NULL);
}

static void follow_use_of_terminal(pid_t group, int number)
{
    const int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (terminal < 0)
        return;
    if (tcgetpgrp(terminal) == getpgrp()) {
        job_control_reclaim();
        block_sigttou(true);
        tcsetpgrp(terminal, group);
        lent_terminal = terminal;
    } else {
        close(terminal);
        stop(0, number);
        /* If that had no effect, the command will ask again and again. */
        poll(NULL, 0, TICK_MILLISECONDS);
    }
    kill(-group, SIGCONT);
}

void job_control_follow(pid_t group, int number, bool was_ours)
{
    if (number == SIGTTIN || number == SIGTTOU) {
        follow_use_of_terminal(group, number);
        return;
    }
    /* Ctrl-Z on a terminal that is lent has not reached the rest of our group. */
    if (job_control_reclaim())
        stop(0, SIGTSTP);
    else if (was_ours)
        stop(getpid(), SIGTSTP);
    else
        return;
    kill(-group, SIGCONT);
}
