/* The files under a path. */
#ifndef INPUT_WALK_H
#define INPUT_WALK_H

#include "model/options.h"

/* `cause` is 0 for a file, and the errno for a folder that could not be read. Returns false to stop the walk. */
typedef bool walk_fn(void *user, const char *path, int cause);

/* Visits `path` itself unless it is a folder; otherwise the regular files below it, in order of their names. Links are
 * followed, but no folder is entered twice. */
void walk(const char *path, const tg_options *options, walk_fn *visit, void *user);

#endif
