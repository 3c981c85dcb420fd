/* Holding what was found against what a runner declared. Each reader supplies the pairs, by its own counting rules. */
#ifndef MODEL_VERIFY_H
#define MODEL_VERIFY_H

#include "model/report.h"

enum { MOST_COMPARISONS = 8 };

struct verification {
    struct comparison {
        const char *what; /* "tests", "skipped" */
        size_t declared;
        size_t found;
    } differences[MOST_COMPARISONS];
    size_t count; /* 0 while all agree */
};

void verify_count(struct verification *verification, const char *what, size_t declared, size_t found);

/* Makes the run verified, or a mismatch whose note gives both counts and the line of the declared ones. */
void verify_conclude(const struct verification *verification, struct tg_run *run, size_t line, struct arena *arena);

#endif
