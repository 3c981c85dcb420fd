/* What the attempts have shown, and the reports that are made of it. */
#ifndef EXEC_RESULTS_H
#define EXEC_RESULTS_H

#include "exec/child.h"
#include "exec/join.h"
#include "exec/text.h"

/* Starts zeroed but for the first two. */
struct results {
    const struct exec_request *request;
    struct recording *recording;
    struct joined_runs runs; /* of the attempts that have ended */
    tg_report *texts;        /* theirs, or NULL */
    int status;              /* of the latest, but 0 if --known excuses it */
    int first_bad_status;
    bool has_error; /* some output could not be read */
};

/* Once the command has ended. It finishes `text` and the recording's attempt. */
void results_add_attempt(struct results *results, const struct child *child, struct text *text);

/* Whether running the command again could change anything. */
bool results_need_rerun(const struct results *results, const struct child *child);

bool results_have_death(const struct results *results);

/* How many tests a report would name now, at least. */
size_t results_test_count(const struct results *results);

/* The reports borrow text from the results and the recording. They are NULL when memory runs out. */
tg_report *results_report(const struct results *results);

/* A red one, with the attempt that is running. `text` may be NULL. With `counts_passes` it names no plain pass. */
tg_report *results_interim_report(const struct results *results, const struct text *text, bool counts_passes);

void results_free(struct results *results);

#endif
