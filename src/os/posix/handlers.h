/* What the other files here need of signals.c. */
#ifndef OS_POSIX_HANDLERS_H
#define OS_POSIX_HANDLERS_H

#include <stdbool.h>

/* `flags` are those of sigaction. */
void signals_set_handler(int number, void (*handler)(int), int flags);

/* Likewise, but a signal that is ignored, as under nohup, stays so. */
void signals_catch(int number, void (*handler)(int), int flags);

/* Undoes signals_start, in a child that is about to run a command. */
void signals_restore(void);

#endif
