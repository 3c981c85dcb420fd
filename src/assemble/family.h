/* How a family of runners reports and counts. These are the hooks that the rest of assemble/ asks. */
#ifndef ASSEMBLE_FAMILY_H
#define ASSEMBLE_FAMILY_H

#include "assemble/open_run.h"
#include "model/verify.h"

struct family {
    /* Takes the events of the progress lines: a test's start, results, retries, dots and output. False refuses one. */
    bool (*take)(struct open_run *run, const struct event *event, const struct moment *moment);
    /* Whether the current test has begun and has no result to speak of. */
    bool (*is_running)(const struct open_run *run);
    /* Stores what is held back for the current test. */
    void (*end_progress)(struct open_run *run);

    /* For nesting.c. Whether closing counts could be the run's own, going by what was read so far. */
    bool (*could_close)(const struct open_run *run, const struct counts *counts, bool has_refused_some);
    /* May be NULL. If the counts fit only the last executions, how many come before those; else 0. */
    size_t (*later_run_start)(struct open_run *run, const struct counts *counts);

    /* The rest are asked in this order when the run ends. The first decides which executions are tests. */
    void (*choose_tests)(struct open_run *run);
    /* How many sections of that kind the execution's results promise. */
    size_t (*sections_due)(const struct execution *execution, enum section_kind kind);
    /* Finds tests for the sections of that kind that no execution was due. */
    void (*match_leftovers)(struct open_run *run, enum section_kind kind);
    void (*decide_statuses)(struct open_run *run);
    /* Holds what was found against the closing counts, and sets the count of unnamed tests. False if the counts
     * show that the run was cut short. */
    bool (*compare)(struct open_run *run, struct tg_run *result, struct verification *verification);
    /* For a run that died or has no closing line: whether the test was running at the end. */
    bool (*was_running)(const struct open_run *run, const struct execution *execution);
};

extern const struct family plain_family, unittest_family, pytest_family;

#endif
