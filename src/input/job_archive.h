/* GitHub's logs archive holds each line twice: "0_unit.txt" is a whole job, "unit/3_Run tests.txt" one of its steps.
 * Either may be missing and they come in any order, so the reports of steps wait until the archive has ended. */
#ifndef INPUT_JOB_ARCHIVE_H
#define INPUT_JOB_ARCHIVE_H

#include "base/table.h"
#include "model/report.h"

/* "-1_unit.txt" gives "unit"; any other name gives nothing. */
struct span numbered_name(struct span file);

/* Starts as {.source = source}. */
struct job_archive {
    const char *source;
    struct table jobs; /* those whose own file was read whole */
    struct waiting_step {
        const char *job;
        struct tg_report *report;
    } * steps;
    size_t step_count;
    size_t step_capacity;
    size_t released;
    struct arena names;
};

/* Whether `member` is a step of a job that has been read already. */
bool job_archive_repeats(const struct job_archive *archive, const char *member);

/* Takes ownership of `report` and returns true if it has to wait. `whole` says that the member was read to its end. */
bool job_archive_keeps(struct job_archive *archive, const char *member, struct tg_report *report, bool whole);

/* At the archive's end: the next waiting report whose job had no file of its own, or NULL. */
struct tg_report *job_archive_release(struct job_archive *archive);

void job_archive_free(struct job_archive *archive);

#endif
