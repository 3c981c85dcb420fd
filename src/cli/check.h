/* What the reports mean for the exit status: whether a run was found, --check and --strict. */
#ifndef CLI_CHECK_H
#define CLI_CHECK_H

#include "cli/arguments.h"

/* Starts zeroed but for `arguments`. A diff has one for each of its inputs. */
struct check {
    const struct arguments *arguments;
    size_t runs;
    bool has_failed_run;
    bool has_unverified_run;
};

/* Takes each report as it arrives, before any selection. */
void check_report(struct check *check, const tg_report *report);

/* Called once, after the outputs are written. Says so if no run was found, unless `has_error`: an input has failed,
 * which explains it. `subject` is the input, if there was only one. */
enum exit_status check_finish(struct check *check, const char *subject, bool has_error);

/* The same for a diff, of which only the new input is subject to --check. */
enum exit_status check_finish_diff(struct check *before, struct check *after, bool regression, bool has_error);

#endif
