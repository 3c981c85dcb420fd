/* The output of a command is read as any log is, so a recorded run is there twice. This keeps the recorded one, and of
 * the text what the recorder cannot know: runs that it did not reach, envs, and failures that are no test's. */
#ifndef EXEC_JOIN_H
#define EXEC_JOIN_H

#include "exec/conclusion.h"
#include "exec/recording.h"

struct joined_run {
    struct tg_run *run;
    const struct recorded_run *recorded; /* NULL for a run that was only read */
};

/* A zeroed list is empty. */
struct joined_runs {
    struct joined_run *items;
    size_t count;
    size_t capacity;
};

void joined_runs_add(struct joined_runs *runs, struct joined_run run);

/* Adds the runs of one attempt in their order. They borrow from `text`, which may be NULL, and from the recording. */
void join(struct joined_runs *runs, const struct recording *recording, size_t attempt, const struct tg_report *text,
          const struct command_end *end, struct assembly *assembly);

#endif
