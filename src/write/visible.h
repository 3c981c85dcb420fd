/* Log text made fit for one line of a terminal, a CSV cell or a CI job's console. */
#ifndef WRITE_VISIBLE_H
#define WRITE_VISIBLE_H

#include "base/buffer.h"

/* Adds `text` with each line break and tab as a space, and every other control character spelled out as "\x1b". So is
 * the bracket of a command to a CI system. */
void visible_add(struct buffer *out, struct span text);

/* Whether the "[" at `index` ends the start of a command to a CI system: "##[", "##vso[", "##teamcity[". */
bool opens_ci_command(struct span text, size_t index);

#endif
