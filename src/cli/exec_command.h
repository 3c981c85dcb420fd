/* The command line's side of --exec: the console, the output files and the exit status. */
#ifndef CLI_EXEC_COMMAND_H
#define CLI_EXEC_COMMAND_H

#include "cli/arguments.h"

/* Returns the exit status. */
int exec_command(const struct arguments *arguments);

#endif
