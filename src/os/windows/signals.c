#include "os/signals.h"

#include "os/windows/console_events.h"
#include "os/windows/win32.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_int first;
static atomic_int gravest;
static atomic_int count;

/* Windows calls this on a thread of its own. */
static BOOL WINAPI note(DWORD event)
{
    const int number = event == CTRL_C_EVENT ? SIGINT : SIGTERM;
    atomic_compare_exchange_strong(&first, &(int){0}, number);
    if (gravest != SIGTERM)
        gravest = number;
    count++;
    /* When the window closes, the process ends as soon as this returns, and otherwise a few seconds later. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

int console_event_count(void)
{
    return count;
}

int console_event_signal(void)
{
    return gravest;
}

void signals_start(void)
{
}

void signals_defer(void)
{
    static bool is_deferred;
    is_deferred = is_deferred || SetConsoleCtrlHandler(note, TRUE);
}

int signals_noted(void)
{
    return first;
}

void signals_describe(char *text, size_t size, const char *verb, int number)
{
    const char *const cause = number == SIGINT    ? "Ctrl-C"
                              : number == SIGTERM ? "Ctrl-Break or the closing of the console"
                              : number == SIGSEGV ? "an access violation or a stack overflow"
                                                  : "testglean";
    snprintf(text, size, "%s by %s", verb, cause);
}

bool signals_note_closed_pipe(void)
{
    return false;
}

void signals_forget_closed_pipe(void)
{
}

void signals_finish(void)
{
    if (first)
        exit((int)STATUS_CONTROL_C_EXIT);
}
