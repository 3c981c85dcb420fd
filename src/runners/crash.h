/* What a dying process leaves in the log. */
#ifndef RUNNERS_CRASH_H
#define RUNNERS_CRASH_H

#include "runners/traceback.h"

/* The words in `text` that tell of a crash, hang, kill or interrupt; empty if there are none. */
struct span crash_cause(struct span text);

/* Whether a stack in `text` runs through the harness, a NULL-terminated list of parts of paths. *test is then the
 * frame of the test that it called, with an empty function if there is none. */
bool crash_find_test(struct patterns *patterns, struct span text, const char *const *harness, struct frame *test);

/* Where the dump starts within `text`, which is the length if `cause`, as found in `text`, is empty. */
size_t crash_dump_start(struct span text, struct span cause);

/* The type of the exception that `cause` stands for, or nothing. */
struct span crash_exception(struct span cause);

#endif
