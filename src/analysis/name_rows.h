/* The rows of --by name: each name that a list could use, and what --expect would make of it. */
#ifndef ANALYSIS_NAME_ROWS_H
#define ANALYSIS_NAME_ROWS_H

#include "analysis/verdict.h"
#include "base/table.h"

struct name_row {
    const char *name;
    enum tg_status status; /* of the results that fit the name, the one that fewest lists accept */
    enum proof proof;      /* for a list that allows skips and expected failures */
    bool is_id;
    bool is_rewritten; /* only rewritten ids fit it */
};

/* Starts zeroed. */
struct name_rows {
    struct name_row *items; /* in the order of the logs */
    size_t count;
    size_t capacity;
    bool is_void; /* see verdict_voids_grade */
    struct table by_name;
    struct arena arena;
};

void name_rows_add(struct name_rows *rows, const struct tg_run *run);

/* Whether the row meets PASS_TO_PASS. */
static inline bool name_row_is_met(const struct name_rows *rows, const struct name_row *row)
{
    return row->proof == PROOF_PASSED && !rows->is_void;
}

void name_rows_free(struct name_rows *rows);

#endif
