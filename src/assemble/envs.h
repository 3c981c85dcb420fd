/* The environments that an orchestrator, or the user's pattern, divides a stream into. */
#ifndef ASSEMBLE_ENVS_H
#define ASSEMBLE_ENVS_H

#include "assemble/finish.h"

enum { MOST_NESTED_ENVS = 4 };

struct envs {
    const char *outer; /* of the stream itself, or NULL */
    struct env *all;
    size_t count;
    size_t capacity;
    struct table by_name;
    size_t open[MOST_NESTED_ENVS]; /* outermost first, each of another orchestrator */
    size_t open_count;
    struct clip output; /* outside runs, since the latest command */
};

/* The innermost that has a name, or NULL. */
const char *envs_current(const struct envs *envs);

/* Whether the line says something about environments. *event then says what. */
bool envs_find_event(struct assembly *assembly, struct span text, struct event *event);

/* Whether the event's orchestrator is at work here, so that its line is no test's output. */
bool envs_are_run_by(const struct envs *envs, const struct event *event);

/* Returns a run to be reported if the event fails an environment and no run in it has failed; else NULL. */
struct ended_run *envs_take(struct envs *envs, struct assembly *assembly, const struct event *event, size_t line);

void envs_add_output(struct envs *envs, struct span text);
void envs_see_run(struct envs *envs, const struct tg_run *run);
void envs_free(struct envs *envs);

#endif
