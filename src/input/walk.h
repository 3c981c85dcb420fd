/* The files under a path. */
#ifndef INPUT_WALK_H
#define INPUT_WALK_H

#include "model/options.h"

/* Returns false to stop the walk. */
typedef bool walk_fn(void *user, const char *path);

/* Visits `path` itself unless it is a folder; otherwise the regular files below it, in byte order of their names.
 * Links are followed, but no folder is entered twice. False, with a diagnostic, if some folder could not be read. */
bool walk(const char *path, const tg_options *options, walk_fn *visit, void *user);

#endif
