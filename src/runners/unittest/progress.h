/* The entries and output of a run so far, as verbose.h and dialects.h report them. */
#ifndef RUNNERS_UNITTEST_PROGRESS_H
#define RUNNERS_UNITTEST_PROGRESS_H

#include "runners/runner.h"
#include "runners/unittest/description.h"
#include "runners/unittest/evidence.h"

struct progress {
    struct findings *findings;
    struct evidence *evidence;
    size_t capacity;
    size_t certain;         /* entries that are surely tests or fixtures; the run is open once there is one */
    size_t executions;      /* entries that "Ran N" would count, bare ones aside */
    size_t mirror_end;      /* how many entries there were when -b last showed output; 0 if it has not */
    size_t latest_line;     /* of the last entry or verdict */
    struct arena tentative; /* bare entries, until a run adopts them */
    struct clip output;     /* of the last entry, before its latest verdict */
    struct clip after;      /* since that verdict */

    struct buffer pending; /* a description that needs its docstring on the next line */
    size_t pending_line;   /* 0 when there is none */
    double pending_begun;
    bool pending_is_convincing;

    bool awaits_duration; /* PyTorch's reason for a skip can run over several lines */
    bool is_foreign;      /* googletest prints as absltest does */
};

struct progress progress_new(struct findings *findings, struct evidence *evidence);

enum progress_event {
    PROGRESS_NOTHING, /* output */
    PROGRESS_HINT,    /* may be the runner's */
    PROGRESS_TEST,
    PROGRESS_VERDICT, /* a test's first whole one, on a line of its own */
    PROGRESS_RESTART, /* not read: a test begins although the run has crashed */
};

/* The last entry, or NULL. */
static inline struct entry *progress_current(const struct progress *progress)
{
    const struct evidence *evidence = progress->evidence;
    return evidence->entry_count ? &evidence->entries[evidence->entry_count - 1] : NULL;
}

/* Stores the last entry's output, if it has none yet, before the evidence is settled. `after` stays. */
void progress_pause(struct progress *progress);

/* Forgets the entries from `count` on, and goes on with the one before. */
void progress_resume(struct progress *progress, size_t count);

/* Forgets everything. */
void progress_clear(struct progress *progress);

void progress_free(struct progress *progress);

/* Starts the next entry. NULL if memory ran out. */
struct entry *progress_begin(struct progress *progress, const struct description *description, enum entry_kind kind,
                             const struct line *line);

/* These two add to the last entry. */
void progress_judge(struct progress *progress, const struct verdict *verdict, const struct line *line);
void progress_add_output(struct progress *progress, struct span text);

#endif
