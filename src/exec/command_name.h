/* What the words of a command say of it. */
#ifndef EXEC_COMMAND_NAME_H
#define EXEC_COMMAND_NAME_H

#include "base/span.h"

/* The program without its folder, or the module of "python -m". It stands where a report would name a log. */
struct span command_name(char *const *command);

/* Whether it is a runner itself, so that nothing would have followed the run. */
bool command_is_runner(char *const *command);

#endif
