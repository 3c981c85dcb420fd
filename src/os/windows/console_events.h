/* Ctrl-C and the other requests to end, for the files of this folder. Windows sends each to every process of the
 * console, so none needs to be passed on. */
#ifndef OS_WINDOWS_CONSOLE_EVENTS_H
#define OS_WINDOWS_CONSOLE_EVENTS_H

/* Windows has no SIGKILL, but a process that we kill counts as having died of it. */
enum { KILL_SIGNAL = 9 };

/* How many have come since signals_defer. */
int console_event_count(void);

/* SIGINT if all were Ctrl-C, else SIGTERM; 0 before the first. */
int console_event_signal(void);

#endif
