#include "cli/signals.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t received;
static bool may_end_by_sigpipe;
static bool met_closed_pipe;

static void note(int number)
{
    if (!received)
        received = number;
}

void signals_start(void)
{
    may_end_by_sigpipe = signal(SIGPIPE, SIG_IGN) != SIG_IGN;
    /* A file size limit is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
}

void signals_defer(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    static bool is_deferred;
    for (size_t i = 0; !is_deferred && i < sizeof numbers / sizeof *numbers; i++) {
        /* Without SA_RESTART, so that a blocked call returns. One that is ignored, as under nohup, stays so. */
        struct sigaction action = {0};
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action = (struct sigaction){.sa_handler = note};
            sigemptyset(&action.sa_mask);
            sigaction(numbers[i], &action, NULL);
        }
    }
    is_deferred = true;
}

bool signals_interrupted(void)
{
    return received;
}

bool signals_note_closed_pipe(void)
{
    met_closed_pipe = may_end_by_sigpipe;
    return may_end_by_sigpipe;
}

void signals_finish(void)
{
    const int number = received ? received : met_closed_pipe ? SIGPIPE : 0;
    if (!number)
        return;
    signal(number, SIG_DFL);
    raise(number);
}
