#include "os/posix/keeper.h"

#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* Its caller has blocked all signals. */
static _Noreturn void keep(int input, const char *private_folder)
{
    setsid();
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        close(descriptor);
    pid_t group = 0;
    for (pid_t told = 0; read(input, &told, sizeof told) == sizeof told;)
        group = told;
    if (group > 1)
        kill(-group, SIGKILL);
    if (private_folder)
        private_folder_remove(private_folder);
    _exit(0);
}

bool keeper_start(struct keeper *keeper, const char *private_folder)
{
    int ends[2];
    *keeper = (struct keeper){0};
    if (pipe(ends) != 0)
        return false;
    const pid_t id = fork();
    if (id == 0) {
        close(ends[1]);
        keep(ends[0], private_folder);
    }
    const int cause = errno;
    close(ends[0]);
    if (id < 0) {
        close(ends[1]);
        errno = cause;
        return false;
    }
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *keeper = (struct keeper){id, ends[1]};
    return true;
}

void keeper_watch_this_group(const struct keeper *keeper)
{
    const pid_t group = getpgrp();
    const ssize_t written = write(keeper->pipe, &group, sizeof group);
    (void)written;
}

void keeper_dismiss(struct keeper *keeper)
{
    if (!keeper->id)
        return;
    kill(keeper->id, SIGKILL);
    while (waitpid(keeper->id, NULL, 0) < 0 && errno == EINTR) {
    }
    close(keeper->pipe);
    keeper->id = 0;
}
