/* The environments and commands that an orchestrator, or the user's pattern, divides a stream into. */
#ifndef CUT_ENVS_H
#define CUT_ENVS_H

#include "base/table.h"
#include "cut/cutter.h"

enum { MOST_NESTED_ENVS = 4, USERS_ENV_TABLE = MOST_TABLES - 1 };

/* Of a line that --env-pattern matches. */
extern const struct shape users_env_shape;

/* Zeroed and given `outer`, it has seen nothing. */
struct envs {
    const char *outer; /* of the stream itself, or NULL */
    struct env *all;
    size_t count;
    size_t capacity;
    struct table by_name; /* the latest of each */
    struct command *commands;
    size_t command_count;
    size_t command_capacity;
    size_t adopted;                /* those before have found their env, if they ever will */
    size_t open[MOST_NESTED_ENVS]; /* commands, outermost first, each of another orchestrator */
    size_t open_count;
    struct run_list runs;
    size_t runs_at_line[MOST_TABLES]; /* how many there were at each orchestrator's latest line */
    size_t output;                    /* the first line after the latest run or command */
};

/* The innermost that has a name, or NULL. */
const char *envs_current(const struct envs *envs);

/* Takes a line with an orchestrator's sign. */
void envs_read(struct envs *envs, struct cutter *cutter, const struct range *range, size_t index);

/* `end` is the line after the run. */
void envs_add_run(struct envs *envs, struct tg_run *run, size_t end);

/* Adds a run for each failure that no run explains, and tells runs that they were retries or do not count. This waits
 * for the end of the stream, since tox -p gives its word before the output that it is about. */
void envs_conclude(struct envs *envs, struct cutter *cutter);

void envs_free(struct envs *envs);

#endif
