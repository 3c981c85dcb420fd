/* SIGINT, SIGTERM and SIGHUP end the process at once, except while there is something to put in order first. SIGPIPE
 * always waits, so that one closed pipe does not cost the other outputs. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdbool.h>
#include <stddef.h>

/* The longest that a wait may last before signals and deadlines are looked at. */
enum { TICK_MILLISECONDS = 100 };

void signals_start(void);

/* Undoes signals_start, in a child that is about to run a command. */
void signals_restore(void);

/* `flags` are those of sigaction. A signal that is ignored, as under nohup, stays so. */
void signals_catch(int number, void (*handler)(int), int flags);

/* From now on a signal is only noted. */
void signals_defer(void);

/* The first signal that was noted, or 0. */
int signals_noted(void);

/* While this is on, a blocked call returns at each tick. */
void signals_set_ticking(bool is_on);

/* Writes `verb`, "killed" for instance, and " by SIGTERM". */
void signals_describe(char *text, size_t size, const char *verb, int number);

/* A write met a closed pipe. Returns whether the process will end by SIGPIPE, which needs no message. */
bool signals_note_closed_pipe(void);

/* There is a status that matters more than a closed pipe. */
void signals_forget_closed_pipe(void);

/* Ends the process by the signal that was noted, if one was. */
void signals_finish(void);

#endif
