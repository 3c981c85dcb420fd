/* One run, as the recorder's notes have told it so far. */
#ifndef EXEC_RECORDED_RUN_H
#define EXEC_RECORDED_RUN_H

#include "assemble/assembly.h"
#include "exec/notes.h"

struct running_test {
    size_t index;     /* among the run's tests */
    const char *file; /* its own */
    double since;     /* by monotonic_time */
    struct clip details;
    struct buffer output;
    struct tg_test *latest_attempt; /* of the earlier ones, or NULL */
};

enum recorded_phase { RECORDED_UNANNOUNCED, RECORDED_OPEN, RECORDED_ENDED, RECORDED_ABANDONED };

/* Starts zeroed. Its text lives in the arena of the assembly that is given the notes. */
struct recorded_run {
    enum recorded_phase phase;
    struct tg_run run; /* has the running tests too */
    size_t test_capacity;
    size_t declared_capacity;
    struct running_test *running;
    size_t running_count;
    size_t running_capacity;
    size_t red_results;
    const char *latest_file;

    long process;
    const char *command; /* equal for a run and its reruns */
    const char *failure; /* that is no test's, or NULL */
    struct {
        const char *exception; /* NULL unless one ended the run */
        const char *message;
        const char *details;
        bool is_wanted; /* by Ctrl-C or pytest.exit */
    } death;

    /* The rest is recording.c's to fill in. */
    const struct recorded_run *repeats; /* the run that it is a rerun of, or NULL */
    size_t attempt;                     /* of the command, from 0 */
    size_t first_line;                  /* of that attempt's output; no earlier line is this run's */
    size_t last_line;                   /* printed before it ended or its process was seen to be gone */
    double gone_time;                   /* when that was, or 0 */
    const char *last_lines;             /* of the output then */
    const char *stacks;                 /* at the time-out, or NULL; a form feed parts those of two processes */
};

/* False for a note that makes no sense. */
bool recorded_run_add(struct recorded_run *recorded, const struct note *note, struct assembly *assembly);

static inline bool recorded_run_died(const struct recorded_run *recorded)
{
    return recorded->phase == RECORDED_OPEN || recorded->death.exception || recorded->running_count;
}

void recorded_run_free(struct recorded_run *recorded);

#endif
