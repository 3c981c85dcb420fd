/* --explain: what each line was finally taken for. A run's notes take effect only if the run is reported. */
#ifndef ASSEMBLE_EXPLANATION_H
#define ASSEMBLE_EXPLANATION_H

#include "model/report.h"
#include "runners/event.h"

struct assembly;
struct open_run;

/* A zeroed list is empty. */
struct notes {
    struct note *first;
    struct note *last;
};

/* NULL when memory runs out. */
struct explanation *explanation_new(void);
void explanation_free(struct explanation *explanation);

/* The rest are called only when there is an explanation. */

void explanation_add_line(struct assembly *assembly, size_t number, struct span text, const char *role,
                          const char *rule);

/* For a line that belongs to no run. */
void explanation_mark(struct assembly *assembly, size_t number, const char *role, const char *rule);

/* After the run has taken the event. */
void notes_add_event(struct open_run *run, const struct event *event, size_t line);
void notes_add_decision(struct notes *notes, struct assembly *assembly, size_t line, const char *rule);

/* Its event was refused after all. */
void note_withdraw(struct note *note);

/* `later` has the notes of both. Its lines are output to `earlier`, in case it is not reported. */
void notes_split(struct open_run *earlier, struct open_run *later);
void notes_append(struct notes *notes, struct notes more);

/* The run's notes, once it is known which of its names were tests. */
struct notes notes_resolve(struct open_run *run, const struct tg_run *result);

void notes_apply(struct assembly *assembly, struct notes notes, const struct tg_run *run);

/* Gives the report its explanation, once the runs have their numbers. */
void explanation_finish(struct assembly *assembly);

#endif
