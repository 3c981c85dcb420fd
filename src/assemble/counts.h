/* The numbers in a run's closing lines, and holding what was found against them. */
#ifndef ASSEMBLE_COUNTS_H
#define ASSEMBLE_COUNTS_H

#include "assemble/builder.h"
#include "model/verify.h"

enum { MOST_COUNT_WORDS = 24 };

struct counts {
    size_t tests; /* NOT_FOUND where the runner gives no total */
    size_t statuses[STATUS_COUNT];
    double duration; /* negative when unknown */
    bool has_failed; /* by the runner's own word */
    size_t word_count;
    struct count_word {
        struct span word;
        size_t count;
    } words[MOST_COUNT_WORDS]; /* as the runner spelled them */
};

#define NO_COUNTS ((struct counts){.tests = NOT_FOUND, .duration = UNKNOWN_TIME})

/* What one of a runner's words counts. A table of them ends with a NULL word. */
struct count_meaning {
    const char *word;
    enum tg_status status;
};

/* Keeps the first count of each word, and adds it to the status that `meanings` gives the word. */
void counts_add(struct counts *counts, struct span word, size_t count, const struct count_meaning *meanings);

/* The count of one word, or 0. */
size_t counts_of_word(const struct counts *counts, const char *word);

/* Adds each item of a list such as "6 passed, 1 failed and 2 skipped", "skips=1, errors=2" or "Passed: 6". */
void counts_add_list(struct counts *counts, struct span list, const struct count_meaning *meanings);

/* Reads the range's closing lines by the groups of their shapes: `tests` is the total, `counts` such a list, `minutes`
 * and `seconds` the duration, and `failed` takes part if the run failed. */
struct counts counts_read(struct assembly *assembly, const struct range *range, const struct count_meaning *meanings);

static inline size_t counts_bad(const struct counts *counts)
{
    return counts->statuses[TG_FAILED] + counts->statuses[TG_ERRORED];
}

/* For a runner that gives a total and no count of passes: the tests that no other status accounts for have passed. */
void counts_pass_the_rest(struct counts *counts);

/* Gives the run its declared counts, its duration and the runner's word on it. */
void builder_declare(struct builder *builder, const struct counts *counts);

/* Makes the run verified, or a mismatch that names its closing line. */
void builder_conclude(struct builder *builder, const struct verification *verification);

/* Adds tests that the closing lines count and nothing names. `file` may be NULL. */
void builder_add_unnamed(struct builder *builder, const char *file, enum tg_status status, size_t count);

/* For a runner that counts results by status. In a verbose run all must be `found`; in another, the rest are unnamed.
 */
void builder_compare(struct builder *builder, const struct counts *counts, const size_t found[STATUS_COUNT],
                     bool is_verbose);

/* A reader for a runner of which only the closing lines are read, so that its tests stay unnamed. */
bool builder_read_counts_only(struct builder *builder, struct counts counts);

#endif
