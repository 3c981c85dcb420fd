/* The net under all readers. Every line shaped like a failing closing line must end up as a run's own, as part of a
 * test's captured output or traceback, as a known echo, or as the uncaptured output of a test in a verified run, which
 * gets a warning. Any other is a failed run of its own. The audit goes by shapes and roles alone. */
#ifndef CUT_AUDIT_H
#define CUT_AUDIT_H

#include "assemble/assembly.h"
#include "base/digests.h"
#include "shapes/range.h"

/* A zeroed one has seen nothing. */
struct audit {
    struct failing_line *lines; /* that nothing has accounted for so far */
    size_t count;
    size_t capacity;
    struct digests reported; /* the words of the failing closing lines that are some run's own */
};

struct cutter;

/* Looks at lines that have been read. `run` is the one that they are part of, or NULL. */
void audit_lines(struct cutter *cutter, const struct range *range, const struct tg_run *run, const char *env);

/* Adds a run for each line that is left. */
void audit_conclude(struct cutter *cutter);

void audit_free(struct audit *audit);

#endif
