/* Adds what an event says to the open run. Whether the event is that run's at all is for nesting.h to decide. */
#ifndef ASSEMBLE_EVENTS_H
#define ASSEMBLE_EVENTS_H

#include "assemble/open_run.h"

/* False if it is refused. */
bool open_run_take(struct open_run *run, const struct event *event, const struct moment *moment);

/* The progress lines are over. Does nothing the second time. */
void open_run_start_report(struct open_run *run, size_t line);

/* Adds dots to those of the run and of their file. */
void open_run_add_dots(struct open_run *run, const struct event *event, size_t line);

static inline size_t event_line(const struct event *event, const struct moment *moment)
{
    return event->line ? event->line : moment->line->number;
}

#endif
