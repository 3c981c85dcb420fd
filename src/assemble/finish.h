/* From an open run to a run of the tree. */
#ifndef ASSEMBLE_FINISH_H
#define ASSEMBLE_FINISH_H

#include "assemble/open_run.h"

/* A run that has ended, and where it lay in the log. It may yet turn out to be the output of a test. */
struct ended_run {
    struct tg_run *run;
    struct notes notes;
    size_t report_line;    /* 0 if it had no report */
    size_t alive_line;     /* the last that surely was its own */
    size_t closing_line;   /* the last of them; 0 if it had none */
    size_t doubt_line;     /* of the first sign of a failure, which is in doubt if the run is green; or 0 */
    size_t host;           /* the execution of an outer run that was running when it began, or NOT_FOUND */
    bool began_in_section; /* of that outer run's report */
    struct ended_run *next;
};

/* A zeroed list is empty. */
struct ended_runs {
    struct ended_run *first;
    struct ended_run *last;
};

void ended_runs_add(struct ended_runs *list, struct ended_run *run);

/* NULL if it all amounts to no run. Only open_run_free may follow. */
struct ended_run *open_run_finish(struct open_run *run);

/* A run without tests that stands for a failure, or NULL. The texts must live as long as the report. */
struct ended_run *ended_run_of_failure(struct assembly *assembly, const char *runner, size_t line, const char *name,
                                       const char *note);

#endif
