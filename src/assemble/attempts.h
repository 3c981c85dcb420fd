/* A test that is run again keeps one record, with its earlier attempts in order. */
#ifndef ASSEMBLE_ATTEMPTS_H
#define ASSEMBLE_ATTEMPTS_H

#include "assemble/open_run.h"

/* Moves what is known of the execution so far to an earlier attempt that failed, and lets it begin again. */
void attempts_start_next(struct open_run *run, struct execution *execution, size_t line);

/* Where each attempt was an execution of its own, makes those that were retried attempts of the next. */
void attempts_join(struct open_run *run);

#endif
