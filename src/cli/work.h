/* One command of testglean's, from its inputs to its exit status. */
#ifndef CLI_WORK_H
#define CLI_WORK_H

#include "cli/intake.h"

/* Reads through the intake, writes and closes the outputs, and frees the intake. */
enum exit_status work(struct intake *intake);

#endif
