/* Follows a verbose run: which test each result line, wrapped reason and line of output belongs to. */
#ifndef RUNNERS_PYTEST_RESULTS_H
#define RUNNERS_PYTEST_RESULTS_H

#include "runners/pytest/session.h"

struct results {
    size_t current;  /* the item that lines without an id belong to, or NOT_FOUND */
    size_t stranded; /* an earlier item that never got a verdict, or NOT_FOUND */
    struct clip output;
    struct buffer reason;
    enum { REASON_DONE, REASON_MAY_COME, REASON_GOES_ON } reason_state;
    bool has_markers;
    bool ends_unsure; /* the log stops straight after a word that has no marker */
};

struct results results_new(const struct gleaning *gleaning);

enum result_event { RESULT_OUTPUT, RESULT_OWN };

/* *unread is the part of the line that was neither id nor verdict. */
enum result_event results_read(struct results *results, struct session *session, const struct line *line,
                               struct span *unread);

/* Adds a line to the running test's output without reading it. */
void results_add_output(struct results *results, struct span text);

/* Whether a test has begun and has no verdict to speak of. */
bool results_in_flight(const struct results *results, const struct session *session);

/* Stores the current item's output and reason. */
void results_pause(struct results *results, struct session *session);

void results_free(struct results *results);

#endif
