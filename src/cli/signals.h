/* SIGINT, SIGTERM and SIGHUP end the process at once, except while there is something to put in order first. SIGPIPE
 * always waits, so that one closed pipe does not cost the other outputs. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdbool.h>

void signals_start(void);

/* From now on a signal is only noted. */
void signals_defer(void);

bool signals_interrupted(void);

/* A write met a closed pipe. Returns whether the process will end by SIGPIPE, which needs no message. */
bool signals_note_closed_pipe(void);

/* Ends the process by the signal that was noted, if one was. */
void signals_finish(void);

#endif
