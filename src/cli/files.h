/* Paths, descriptors, and whether two of them lead to one file. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdbool.h>
#include <sys/stat.h>

const char *base_name(const char *path);

/* `name` in the folder of `path`. The caller frees it. NULL when memory runs out. */
char *path_beside(const char *path, const char *name);

bool is_same_file(const struct stat *a, const struct stat *b);

bool descriptor_is(int descriptor, const struct stat *file);

/* Whether standard error goes where `descriptor` does. */
bool shares_standard_error(int descriptor);

/* A standard descriptor that is closed would be given to the next file opened, and a report would receive the warnings.
 * This fills each with one that fails as a closed one does. */
void reserve_standard_descriptors(void);

#endif
