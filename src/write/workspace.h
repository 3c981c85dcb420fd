/* GitHub finds a file by its path within the repository, while a runner prints paths from where it was started. */
#ifndef WRITE_WORKSPACE_H
#define WRITE_WORKSPACE_H

#include "base/buffer.h"
#include "model/report.h"

/* Replaces `out` with `file`, a path from the log of `run`, as seen from GITHUB_WORKSPACE and with forward slashes.
 * Without that variable only the slashes change. */
void workspace_path(struct buffer *out, const struct tg_run *run, const char *file);

#endif
