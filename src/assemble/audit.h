/* The net under all parsers. Every line shaped like a failing closing line must end up as a run's own, as part of a
 * test's captured output or traceback, as a known echo, or as the uncaptured output of a test in a verified run, which
 * gets a warning. Any other is a failed run of its own. */
#ifndef ASSEMBLE_AUDIT_H
#define ASSEMBLE_AUDIT_H

#include "assemble/finish.h"

/* Of one stream. A zeroed one has seen nothing. */
struct audit {
    struct failing_line *lines;
    size_t count;
    size_t capacity;
};

/* Takes each line but known echoes. `env` may be NULL. */
void audit_read(struct audit *audit, struct assembly *assembly, const struct line *line, const char *env,
                bool is_in_section);

/* Holds the lines against the runs that the stream reports, warns, and adds a run for each line that is left. */
void audit_conclude(struct audit *audit, struct assembly *assembly, struct ended_runs *runs);

void audit_free(struct audit *audit);

#endif
