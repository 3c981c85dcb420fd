/* SIGINT, SIGTERM and SIGHUP end the process at once, except while there is something to put in order first. SIGPIPE
 * always waits, so that one closed pipe does not cost the other outputs.
 *
 * A system without signals gives Ctrl-C the number of SIGINT, and any other request to end that of SIGTERM. */
#ifndef OS_SIGNALS_H
#define OS_SIGNALS_H

#include <stdbool.h>
#include <stddef.h>

void signals_start(void);

/* From now on a signal is only noted. */
void signals_defer(void);

/* The first signal that was noted, or 0. */
int signals_noted(void);

/* Writes `verb`, "killed" for instance, and " by SIGTERM". */
void signals_describe(char *text, size_t size, const char *verb, int number);

/* A write met a closed pipe. Returns whether the process will end by SIGPIPE, which needs no message. */
bool signals_note_closed_pipe(void);

/* There is a status that matters more than a closed pipe. */
void signals_forget_closed_pipe(void);

/* Ends the process by the signal that was noted, if one was. */
void signals_finish(void);

#endif
