/* Takes the lines of each stream of a log, and adds the runs that they hold to the report. */
#ifndef ASSEMBLE_STREAM_H
#define ASSEMBLE_STREAM_H

#include "assemble/assembly.h"

struct line_sink assembly_sink(struct assembly *assembly);

/* Call before the last streams are closed: asks the caller how the program that printed the log ended. */
void assembly_ask_for_ending(struct assembly *assembly);

/* Call after they are: numbers the runs, and adds one if that program failed and none of them did. */
void assembly_finish(struct assembly *assembly);

#endif
