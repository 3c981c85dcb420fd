#include "input/job_archive.h"

#include "base/memory.h"

#include <stdlib.h>

struct span numbered_name(struct span file)
{
    size_t number = 0;
    span_skip(&file, "-");
    return span_take_count(&file, &number) && span_skip(&file, "_") && span_chop(&file, ".txt") ? file : NO_SPAN;
}

static struct span base_name(struct span path)
{
    return span_from(path, span_find_last_byte(path, '/') + 1);
}

/* The folder of a step's file, named after its job. */
static struct span job_of_step(const char *member)
{
    const struct span path = span_of(member);
    const struct span file = base_name(path);
    return numbered_name(file).length && file.length < path.length ? span_head(path, path.length - file.length - 1)
                                                                   : NO_SPAN;
}

bool job_archive_repeats(const struct job_archive *archive, const char *member)
{
    const struct span job = job_of_step(member);
    return job.length && table_get(&archive->jobs, job) != NOT_FOUND;
}

/* Records the folder that the steps of this file would be in, were it a job's. */
static void note_job(struct job_archive *archive, struct span path)
{
    const struct span name = numbered_name(base_name(path));
    const size_t folder = path.length - base_name(path).length;
    char *job = name.length ? arena_new(&archive->names, folder + name.length, 1) : NULL;
    if (!job)
        return;
    memcpy(job, path.start, folder);
    memcpy(job + folder, name.start, name.length);
    table_put(&archive->jobs, (struct span){job, folder + name.length}, 1);
}

bool job_archive_keeps(struct job_archive *archive, const char *member, struct tg_report *report, bool whole)
{
    if (whole || report->runs.count)
        note_job(archive, span_of(member));
    const struct span job = job_of_step(member);
    if (!job.length)
        return false;
    struct waiting_step *steps =
        memory_grow(archive->steps, archive->step_count, &archive->step_capacity, sizeof *steps);
    if (!steps)
        return false;
    archive->steps = steps;
    steps[archive->step_count++] = (struct waiting_step){arena_text(&archive->names, job), report};
    return true;
}

struct tg_report *job_archive_release(struct job_archive *archive)
{
    while (archive->released < archive->step_count) {
        const struct waiting_step *step = &archive->steps[archive->released++];
        if (table_get(&archive->jobs, span_of(step->job)) == NOT_FOUND)
            return step->report;
        tg_report_free(step->report);
    }
    return NULL;
}

void job_archive_free(struct job_archive *archive)
{
    for (size_t i = archive->released; i < archive->step_count; i++)
        tg_report_free(archive->steps[i].report);
    free(archive->steps);
    table_free(&archive->jobs);
    arena_free(&archive->names);
}
