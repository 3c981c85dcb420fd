/* Which logs of two reports are compared with each other: those with the same path below the folder or archive that
 * each report was read from. The paths come from the sources alone, so a stored report pairs as its logs did. */
#ifndef ANALYSIS_LOG_PAIRS_H
#define ANALYSIS_LOG_PAIRS_H

#include "base/table.h"
#include "model/report.h"

/* Starts zeroed, and borrows from its report. */
struct log_paths {
    size_t root;          /* how much of each source is the folder or archive */
    struct table numbers; /* from each path below the root to a number of its own */
};

void log_paths_find(struct log_paths *old_paths, const struct tg_report *before, struct log_paths *new_paths,
                    const struct tg_report *after);

/* For a source of the report that `own` belongs to: its number in `other`, or NOT_FOUND if no log there has its path.
 */
size_t log_paths_number(const struct log_paths *own, const char *source, const struct log_paths *other);

void log_paths_free(struct log_paths *paths);

#endif
