/* Standard input, output and error. */
#ifndef OS_STANDARD_STREAMS_H
#define OS_STANDARD_STREAMS_H

#include <stdbool.h>

/* Comes first in a program. Afterwards streams and files carry bytes unchanged, a terminal takes UTF-8 and escape
 * sequences, and a standard descriptor that was closed cannot be given to a file, which would receive the warnings. */
void streams_prepare(void);

/* Whether it is a terminal that obeys escape sequences. */
bool stream_is_terminal(int descriptor);

/* The terminal's width, or 0. */
unsigned stream_columns(int descriptor);

#endif
