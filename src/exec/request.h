/* What the command line asks of --exec. */
#ifndef EXEC_REQUEST_H
#define EXEC_REQUEST_H

#include "testglean.h"

struct exec_request {
    char **command; /* ended by NULL */
    double timeout; /* seconds, for each attempt; 0 for none */
    const char *timeout_text;
    size_t reruns;
    bool records;
    int shown_on; /* the descriptor that shows the output, or -1 */
    tg_options *options;
};

#endif
