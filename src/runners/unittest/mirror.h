/* Under -b a failing test's output is also written to stdout, whose buffer may be flushed only after the closing lines.
 * That copy is known by being, line for line, what the report has shown. */
#ifndef RUNNERS_UNITTEST_MIRROR_H
#define RUNNERS_UNITTEST_MIRROR_H

#include "base/table.h"
#include "runners/unittest/evidence.h"

/* A zeroed one expects nothing. */
struct mirror {
    struct table lines;
    size_t closings; /* quoted in the output, and so still to come */
    bool is_open;
};

/* Remembers the captured output of a run that has ended. */
void mirror_expect(struct mirror *mirror, const struct evidence *evidence, size_t closings);

/* Whether the line is part of the copy. */
bool mirror_read(struct mirror *mirror, struct span text);

void mirror_free(struct mirror *mirror);

#endif
