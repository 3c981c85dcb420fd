/* Holding the runs of one log against the tests that --expect lists for it. */
#ifndef ANALYSIS_GRADER_H
#define ANALYSIS_GRADER_H

#include "base/buffer.h"
#include "model/expected_list.h"
#include "model/report.h"

/* A listed test that is missing or did not pass. */
struct unmet_test {
    const char *name; /* as the list spells it */
    size_t line;      /* of the log; this and the status are those of a test that did not pass */
    enum tg_status status;
    bool is_unverified; /* it passed, but in no verified run */
};

struct list_score {
    size_t passed;
    size_t listed;
};

struct grade {
    const struct instance *instance; /* NULL for a log that is not graded */
    struct unmet_test *missing;
    size_t missing_count;
    struct unmet_test *not_passed;
    size_t not_passed_count;
    struct list_score fail_to_pass; /* a list of ids counts as this one */
    struct list_score pass_to_pass;
    bool met;
};

/* A zeroed grader is idle, and ignores runs. */
struct grader {
    const struct instance *instance;
    struct table by_name;          /* to the first of the instance's tests that is spelled so */
    struct graded_result *results; /* one for each of the instance's tests */
    size_t runs;
    bool is_void; /* see verdict_voids_grade */
};

/* Starts on a log. `instance` may be NULL. */
void grader_start(struct grader *grader, const struct instance *instance);

void grader_add(struct grader *grader, const struct tg_run *run);

/* The grade's arrays are made in `arena`. A log without a run meets nothing. */
struct grade grader_finish(struct grader *grader, struct arena *arena);

void grader_free(struct grader *grader);

#endif
