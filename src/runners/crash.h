/* What a dying process leaves in the log. */
#ifndef RUNNERS_CRASH_H
#define RUNNERS_CRASH_H

#include "log/line.h"
#include "runners/traceback.h"

/* The words in `text` that tell of a crash, hang, kill or interrupt; empty if there are none. */
struct span crash_cause(struct span text);

/* Whether a stack in `text` runs through the harness, a NULL-terminated list of parts of paths. *test is then the
 * frame of the test that it called, with an empty function if there is none. */
bool crash_find_test(struct gleaning *gleaning, struct span text, const char *const *harness, struct frame *test);

/* Makes `test` the error that was in flight. `text` is all that followed its name. */
void crash_blame(struct gleaning *gleaning, struct tg_test *test, struct span text, const char *const *harness);

/* Makes `run` incomplete, and says why. `in_flight` may be NULL and `cause` empty. */
void crash_conclude(struct gleaning *gleaning, struct tg_run *run, const struct tg_test *in_flight, struct span cause);

/* Gathers a stack dump or traceback from lines outside any run. */
struct dump {
    struct clip text; /* empty between dumps */
    size_t line;
    bool after_frame;
    bool complete;
};

/* Whether `line` is no part of the dump that has begun. The caller then takes its text. */
bool dump_ends_before(const struct dump *dump, const struct line *line);
void dump_read(struct dump *dump, const struct line *line);

#endif
