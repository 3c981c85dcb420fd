#include "os/signals.h"

#include "os/posix/handlers.h"

#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t noted;
static bool may_end_by_sigpipe;
static bool may_end_by_sigxfsz;
static bool met_closed_pipe;

static void note(int number)
{
    if (!noted)
        noted = number;
}

void signals_start(void)
{
    may_end_by_sigpipe = signal(SIGPIPE, SIG_IGN) != SIG_IGN;
    /* A file size limit is then an error like a full disk. */
    may_end_by_sigxfsz = signal(SIGXFSZ, SIG_IGN) != SIG_IGN;
}

void signals_restore(void)
{
    if (may_end_by_sigpipe)
        signal(SIGPIPE, SIG_DFL);
    if (may_end_by_sigxfsz)
        signal(SIGXFSZ, SIG_DFL);
}

void signals_set_handler(int number, void (*handler)(int), int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void signals_catch(int number, void (*handler)(int), int flags)
{
    struct sigaction present = {0};
    if (sigaction(number, NULL, &present) == 0 && present.sa_handler != SIG_IGN)
        signals_set_handler(number, handler, flags);
}

void signals_defer(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    static bool is_deferred;
    /* Without SA_RESTART, so that a blocked call returns. */
    for (size_t i = 0; !is_deferred && i < sizeof numbers / sizeof *numbers; i++)
        signals_catch(numbers[i], note, 0);
    is_deferred = true;
}

int signals_noted(void)
{
    return noted;
}

void signals_describe(char *text, size_t size, const char *verb, int number)
{
    static const struct {
        int number;
        const char *name;
    } names[] = {
        {SIGHUP, "HUP"},   {SIGINT, "INT"},   {SIGQUIT, "QUIT"}, {SIGILL, "ILL"},   {SIGTRAP, "TRAP"},
        {SIGABRT, "ABRT"}, {SIGBUS, "BUS"},   {SIGFPE, "FPE"},   {SIGKILL, "KILL"}, {SIGUSR1, "USR1"},
        {SIGSEGV, "SEGV"}, {SIGUSR2, "USR2"}, {SIGPIPE, "PIPE"}, {SIGALRM, "ALRM"}, {SIGTERM, "TERM"},
        {SIGXCPU, "XCPU"}, {SIGXFSZ, "XFSZ"}, {SIGSYS, "SYS"},
    };
    snprintf(text, size, "%s by signal %d", verb, number);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (names[i].number == number)
            snprintf(text, size, "%s by SIG%s", verb, names[i].name);
}

bool signals_note_closed_pipe(void)
{
    met_closed_pipe = may_end_by_sigpipe;
    return may_end_by_sigpipe;
}

void signals_forget_closed_pipe(void)
{
    met_closed_pipe = false;
}

void signals_finish(void)
{
    const int number = noted ? noted : met_closed_pipe ? SIGPIPE : 0;
    if (!number)
        return;
    signal(number, SIG_DFL);
    raise(number);
}
