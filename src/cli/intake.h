/* Reading the inputs: the copy for --tee, the progress line and signals. */
#ifndef CLI_INTAKE_H
#define CLI_INTAKE_H

#include "cli/check.h"
#include "cli/copy.h"
#include "os/files.h"

struct intake {
    const struct arguments *arguments;
    tg_report *given; /* that of --exec, which stands in for the one input; or NULL */
    tg_report_fn *receiver;
    void *user;

    struct check check;
    size_t sources;
    bool has_error;
    bool is_abandoned; /* a signal or lack of memory cut the reading short, and no report may be written */
    /* The reports of inputs of which nothing could be read wait here, or NULL. Alone they replace no file. */
    tg_report *unread;

    bool is_live;     /* the latest read was from a pipe or terminal */
    bool passes_over; /* the present file is one of our outputs */
    double deadline;  /* for reading on after a signal; 0 before one */
    char reason[32];
    struct file_status uncounted; /* the latest file, with the size that the progress line lacks */

    struct copy copy;
    int uncopied; /* a descriptor of the file that is being copied, or -1 */
};

struct intake intake_new(const struct arguments *arguments);

void intake_read(struct intake *intake, const char *const *paths, size_t count);

/* Whether there is something to report: an empty folder is an empty report, a missing file is none. */
bool intake_is_usable(const struct intake *intake);

void intake_free(struct intake *intake);

#endif
