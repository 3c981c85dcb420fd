/* What the words of a command say of it. */
#ifndef EXEC_RUNNER_COMMAND_H
#define EXEC_RUNNER_COMMAND_H

#include <stdbool.h>

/* Whether it is a runner itself, so that nothing would have followed the run. */
bool command_is_runner(char *const *command);

#endif
