/* The rows of a triage in words, for the summary and Markdown. The text may hold log text, and is not escaped. */
#ifndef WRITE_TRIAGE_ROWS_H
#define WRITE_TRIAGE_ROWS_H

#include "analysis/triage.h"
#include "write/terminal.h"

struct triage_row {
    enum tint tint;
    struct buffer label;   /* "failed"; of a cause, "3 logs" */
    struct buffer name;    /* of the log or run; or the cause */
    struct buffer figures; /* "1 failed, 20 passed"; of a cause, its logs */
    struct buffer remarks; /* lines that each end in a newline */
};

typedef void triage_row_fn(void *user, const struct triage_row *row);

/* The logs or runs, with those that passed last. */
void triage_rows_of_results(const struct tg_triage *triage, triage_row_fn *receiver, void *user);

/* Every cause under --by cause; beside logs, the commonest of those that several logs share. */
void triage_rows_of_causes(const struct tg_triage *triage, triage_row_fn *receiver, void *user);

/* "5 logs: 3 failed, 1 empty, 1 passed" */
const char *triage_phrase_logs(struct buffer *scratch, const struct tg_triage *triage);

/* "3 of 4 resolved" under --expect, and otherwise "Failed: 1 failed, 20 passed". */
const char *triage_phrase_outcome(struct buffer *scratch, const struct tg_triage *triage);

#endif
