/* The three things that testglean does. Each reads through the intakes and writes to the outputs, leaving them open. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/intake.h"

void command_convert(const struct arguments *arguments, struct intake *intake);

/* Returns the verdict of the comparison. */
enum tg_verdict command_diff(const struct arguments *arguments, struct intake *before, struct intake *after);

void command_history(const struct arguments *arguments, struct intake *intake);

#endif
