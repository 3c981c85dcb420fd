/* The command of --exec has a process group of its own, which a terminal takes for a background job. These make the two
 * of us behave as one job. The terminal stays ours, and the rest of a pipeline's, until the command asks for it. */
#ifndef OS_POSIX_JOB_CONTROL_H
#define OS_POSIX_JOB_CONTROL_H

#include <stdbool.h>
#include <sys/types.h>

/* The command's `group` was stopped by the signal `number`. This lends it the terminal, or stops us until the shell
 * continues the job. `was_ours` says that we passed that signal on. */
void job_control_follow(pid_t group, int number, bool was_ours);

/* Takes the terminal back, and returns whether it had been lent. */
bool job_control_reclaim(void);

#endif
