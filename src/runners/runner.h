/* What a runner's folder provides: a state machine over the clean lines of one stream.
 *
 * A runner reads each line in the belief that its run is alive, so that whatever is not its own is a test's output. The
 * run may have been killed instead, and those lines be a later run. So the dispatcher also shows them to a second set
 * of runners, and keeps what that set finds unless the first proves to be alive. */
#ifndef RUNNERS_RUNNER_H
#define RUNNERS_RUNNER_H

#include "log/line.h"
#include "runners/gleaning.h"

enum claim {
    CLAIM_IDLE,    /* no run is open */
    CLAIM_OUTPUT,  /* not the runner's: a test printed it, or the run is dead */
    CLAIM_OWN,     /* the runner's, or certainly a test's */
    CLAIM_PERHAPS, /* the runner's, but a later run of the same runner could have printed it */
    CLAIM_PROOF,   /* the runner's, and so the output before it was a test's */
    CLAIM_CLOSED,  /* the run's last line; the run is in the findings */
    CLAIM_OVER,    /* the run ended before this line; the dispatcher finishes it and offers the line again */
};

struct findings {
    struct gleaning *gleaning;
    struct run_list runs;
    struct run_list doubtful; /* whole runs seen within the open one; they are output if that one is verified */
    double previous_time;     /* the stamp of the line before the present one */
};

struct runner_reader {
    const char *name;
    enum activity activity; /* while a run is open */
    /* NULL when memory runs out. */
    void *(*create)(struct findings *findings);
    enum claim (*read)(void *state, const struct line *line);
    /* Ends the open run, which printed no closing line of its own. */
    void (*finish)(void *state);
    void (*destroy)(void *state);

    /* For a run known only from the dump of its crash: parts of the paths of the runner's own frames, and the naming
     * of a test from its frame. */
    const char *const *harness;
    void (*name_test)(struct gleaning *gleaning, struct tg_test *test, struct span file, struct span function);
};

#endif
