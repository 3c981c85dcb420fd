/* What the reports mean for the exit status: whether a run was found, --check and --strict. */
#ifndef CLI_CHECK_H
#define CLI_CHECK_H

#include "cli/arguments.h"

/* Starts zeroed but for `arguments`. A diff has one for each of its inputs. */
struct check {
    const struct arguments *arguments;
    tg_triage *triage;
    enum tg_error error; /* the triage's first; its cause has been printed */
    enum tg_verdict verdict;
    size_t runs;
    bool has_unverified_run;
    bool has_unnamed;
};

/* Takes each report as it arrives, before any selection. */
void check_report(struct check *check, const tg_report *report);

/* Called after the last report, and before any output that shows the triage. Gives the warnings about all reports. */
void check_end_input(struct check *check);

/* Called once, after the outputs are written, and frees what the check holds. Says so if no run was found, unless
 * `has_error`: an input has failed, which explains it. `subject` is the input, if there was only one. */
enum exit_status check_finish(struct check *check, const char *subject, bool has_error);

/* The same for a diff, of which only the new input is subject to --check. */
enum exit_status check_finish_diff(struct check *before, struct check *after, enum tg_verdict verdict, bool has_error);

#endif
