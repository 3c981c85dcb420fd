/* From a recorded run to the run of a report: what became of the tests that never stopped, and what its text adds. */
#ifndef EXEC_CONCLUSION_H
#define EXEC_CONCLUSION_H

#include "exec/recorded_run.h"

#define NOT_ENDED "the report was written before the command had ended"

/* How the command stands. */
struct command_end {
    bool is_running;
    const char *reason; /* why it was stopped or has failed, or NULL */
    double time;        /* of that, by monotonic_time */
};

/* `text` is the same run as read from the output, or NULL. The result shares its finished tests with `recorded`, and
 * the rest is made in the assembly's arena. NULL when memory runs out. */
struct tg_run *conclude(const struct recorded_run *recorded, const struct tg_run *text, const struct command_end *end,
                        struct assembly *assembly);

#endif
