/* Which logs of two reports are compared with each other: those with the same path below the folder or archive that
 * each report was read from. The paths come from the sources, so a stored report pairs as its logs did. Only where
 * several stored files call their logs alike, as when each read a pipe, do the paths of those files count instead. */
#ifndef ANALYSIS_LOG_PAIRS_H
#define ANALYSIS_LOG_PAIRS_H

#include "base/table.h"
#include "model/report.h"

/* Starts zeroed, and borrows from its report. */
struct log_paths {
    bool by_stored_file;
    size_t root;          /* how much of each source is the folder or archive */
    struct table numbers; /* from each path below the root to a number of its own */
};

void log_paths_find(struct log_paths *old_paths, const struct tg_report *before, struct log_paths *new_paths,
                    const struct tg_report *after);

/* The path below the root of a run or empty log of the report that `paths` belongs to. */
struct span log_path(const struct log_paths *paths, const char *source, const char *stored_in);

void log_paths_free(struct log_paths *paths);

#endif
