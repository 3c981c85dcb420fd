/* The spelling of paths. */
#ifndef OS_PATHS_H
#define OS_PATHS_H

#include <stdbool.h>

/* Whether a name may follow this byte directly: a slash, and on Windows a backslash or a drive's colon. */
bool ends_folder(char c);

const char *base_name(const char *path);

/* `name` in the folder of `path`, unless it starts with a slash. The caller frees it. NULL when memory runs out. */
char *path_beside(const char *path, const char *name);

#endif
