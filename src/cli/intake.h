/* Reading the inputs: the copy for --tee, the progress line and signals. */
#ifndef CLI_INTAKE_H
#define CLI_INTAKE_H

#include "cli/check.h"

struct intake {
    const struct arguments *arguments;
    tg_report_fn *receiver;
    void *user;

    struct check check;
    size_t sources;
    bool has_error;
    bool is_abandoned; /* a signal or lack of memory cut the reading short, and no report may be written */

    bool is_live; /* the latest read was from a pipe or terminal */
    bool tee_failed;
    double deadline; /* for reading on after a signal; 0 before one */
};

void intake_read(struct intake *intake, const char *path);

/* Whether there is something to report: an empty folder is an empty report, a missing file is none. */
bool intake_is_usable(const struct intake *intake);

#endif
